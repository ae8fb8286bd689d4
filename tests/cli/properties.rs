//! Properties of the engine on generated policies and events. The seed is fixed; `PROPTEST_RNG_SEED` picks another, and
//! `PROPERTY_SCALE` multiplies the number of cases.

mod faulty;
mod generate;
mod naive;

use std::collections::BTreeSet;

use capt_hook::cases::World;
use capt_hook::compile::{self, Source};
use capt_hook::eval::{self, Decision, Evaluator, Options};
use capt_hook::event::{Event, EventKind};
use capt_hook::graph::Graph;
use capt_hook::load::LIBRARY;
use capt_hook::syntax::case::{JudgeStub, StubVerdict};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::failures::{POLICY, Reply, hook};
use crate::support::Sandbox;
use faulty::Faulty;
use naive::Outcome;

fn cases(count: u32) -> ProptestConfig {
    let scale = std::env::var("PROPERTY_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let usual = ProptestConfig::default();
    let rng_seed = if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { usual.rng_seed };
    ProptestConfig { cases: count * scale, rng_seed, failure_persistence: None, max_shrink_iters: 200, ..usual }
}

fn compiled(policy: &Value) -> Vec<u8> {
    let text = generate::toml(policy);
    let compiled = compile::compile(vec![Source { name: POLICY.to_owned(), text: text.clone() }], LIBRARY);
    compiled.graph.unwrap_or_else(|| panic!("{text}\n{:?}", compiled.diagnostics))
}

fn decide(graph: &Graph, event: &Event, world: &World, options: Options) -> Decision {
    let options = Options { stubs: Some(world), ..options };
    Evaluator::new(graph, event, world, options).decide().unwrap()
}

/// Each generated hook's message is its name, on a line of its own.
fn outcome(reply: &Reply) -> Outcome {
    let lines = reply.reason().lines().chain(reply.context().lines());
    let spoke: BTreeSet<String> = lines.filter(|line| line.starts_with("hook-")).map(str::to_owned).collect();
    Outcome { decision: reply.decision().to_owned(), spoke }
}

#[test]
fn the_index_leaves_out_no_hook_of_the_packs_that_would_fire() {
    let bytes = compiled(&json!({ "use": ["recommended", "approvals", "outbound"] }));
    let graph = Graph::open(&bytes).unwrap();
    let listed = [include_str!("../data/commands/destructive.txt"), include_str!("../data/commands/at_stake.txt")];
    let hidden = ["git $verb --force", "git --odd value push -f", "git pu\"$rest\" -f", "git pus? -f", "echo > $file"];
    for command in listed.into_iter().flat_map(str::lines).chain(hidden) {
        let payload = json!({ "session_id": "s", "tool_name": "Bash", "tool_input": { "command": command } });
        let event = Event::new(EventKind::PreToolUse, payload);
        let fired =
            |exhaustive| decide(&graph, &event, &World::new(), Options { exhaustive, ..Options::default() }).fired;
        assert_eq!(fired(false), fired(true), "{command}");
    }
}

/// Shell text around a call, which is put where `CALL` is.
const SURROUNDINGS: [&str; 12] = [
    "CALL",
    "  CALL  2>&1",
    "A='é 🚀' CALL > 'pip out'",
    "sudo -u me CALL",
    "( CALL )",
    "echo \"pip $(CALL) pip\"",
    "if CALL; then echo pip; fi",
    "cat <(CALL)",
    "{ CALL # pip install\n}",
    "{ cat <<'EOF'\npip install é\nEOF\nCALL; }",
    "true \\\n  && CALL",
    "echo 'pip install' | CALL",
];

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn the_graph_agrees_with_a_naive_reading_of_the_policy(
        policy in generate::policy(),
        calls in vec((generate::tool_call(), any::<bool>()), 24),
    ) {
        let bytes = compiled(&policy);
        let graph = Graph::open(&bytes).unwrap();
        for (call, tasks_readable) in calls {
            let mut world = World::new();
            world.unreadable.extend((!tasks_readable).then(|| "/tasks".to_owned()));
            let event = call.event();
            let indexed = decide(&graph, &event, &world, Options::default()).reply;
            let exhaustive = decide(&graph, &event, &world, Options { exhaustive: true, ..Options::default() }).reply;
            prop_assert_eq!(&indexed, &exhaustive, "{}", event.payload);
            let reply = Reply(event.client.encode(&event, &indexed).unwrap_or_default());
            prop_assert_eq!(outcome(&reply), naive::judge(&policy, &call, tasks_readable), "{}", event.payload);
        }
    }

    #[test]
    fn no_failing_source_turns_a_deny_into_anything_else(
        policy in generate::ticket_policy(),
        trials in vec((generate::tool_call(), any::<u8>(), vec(any::<u16>(), 6)), 6),
    ) {
        let bytes = compiled(&policy);
        let graph = Graph::open(&bytes).unwrap();
        for (call, facts, patterns) in trials {
            let event = call.event();
            let settled = |failures: u16| {
                let sources = Faulty::new(facts, failures);
                eval::settle(&Evaluator::new(&graph, &event, &sources, Options::default()), &sources).unwrap()
            };
            let sound = settled(0);
            for failures in patterns.into_iter().chain((0..8).map(|position| 1 << position)).chain([u16::MAX]) {
                let faulty = settled(failures);
                if sound.reply.is_blocked() {
                    prop_assert!(faulty.reply.is_blocked() && faulty.tickets.is_empty(), "{failures:b}: {faulty:?}");
                }
                prop_assert!(faulty.word() != Some("allow") || sound.word() == Some("allow"), "{failures:b}: {faulty:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(cases(4))]

    #[test]
    fn the_cached_graph_agrees_with_the_fresh_one_after_every_edit(
        versions in vec(generate::policy(), 3),
        calls in vec(generate::tool_call(), 6),
    ) {
        let sandbox = Sandbox::new();
        for policy in versions.iter().chain(versions.first()) {
            sandbox.write(POLICY, generate::toml(policy));
            let bytes = compiled(policy);
            let graph = Graph::open(&bytes).unwrap();
            for event in calls.iter().map(generate::ToolCall::event) {
                let fresh = event.client.encode(&event, &decide(&graph, &event, &World::new(), Options::default()).reply);
                prop_assert_eq!(hook(&sandbox, &event.payload).0, fresh.unwrap_or_default());
            }
        }
    }
}

/// Shows that the made-up world can lift, deny and fail, without which the property above would hold emptily.
#[test]
fn a_lift_needs_every_source_that_it_reads() {
    let rule = json!({ "name": "said", "when": { "user_said": "go ahead", "ran": "make" } });
    let bytes = compiled(&json!({
        "hook": { "name": "guard", "on": "PreToolUse", "block": "No.", "tickets": "kind" },
        "tickets": { "kind": "kind", "reach": "place", "place": { "tool": "/tool_name" }, "rule": rule },
    }));
    let graph = Graph::open(&bytes).unwrap();
    let event = Event::new(EventKind::PreToolUse, json!({ "session_id": "s", "tool_name": "deploy" }));
    let word = |facts, failures| {
        let sources = Faulty::new(facts, failures);
        eval::settle(&Evaluator::new(&graph, &event, &sources, Options::default()), &sources).unwrap().word()
    };
    assert_eq!((word(0b11, 0), word(0b01, 0)), (Some("lift"), Some("block")));
    // Two reads of the store, two of the history, the new id and the write.
    assert_eq!([0, 1, 2, 3, 4, 5].map(|position| word(0b11, 1 << position)), [Some("block"); 6]);
}

#[test]
fn a_judge_with_no_verdict_does_not_get_round_a_failing_recheck() {
    let kind = |name: &str, when: Value| json!({ "kind": name, "reach": "place", "place": { "tool": "/tool_name" }, "rule": { "name": "rule", "when": when } });
    let mut judged = kind("judged", json!({ "decide": { "rules": "Allow what the user asked for." } }));
    judged["recheck"] = json!({ "when": { "subagent": true }, "message": "Changed." });
    let bytes = compiled(&json!({
        "hook": { "name": "guard", "on": "PreToolUse", "block": "No.", "tickets": ["judged", "later"] },
        "tickets": [judged, kind("later", json!({ "tool": "deploy" }))],
    }));
    let graph = Graph::open(&bytes).unwrap();
    let event = Event::new(EventKind::PreToolUse, json!({ "session_id": "s", "tool_name": "deploy" }));
    for verdict in [StubVerdict::Allow, StubVerdict::Timeout] {
        let mut world = World::new();
        world.script.push_said("Go ahead.", world.clock);
        world.verdict = Some(JudgeStub::Word(verdict));
        assert_eq!(decide(&graph, &event, &world, Options::default()).word(), Some("block"));
    }
}

#[test]
fn a_damaged_graph_whose_condition_holds_itself_keeps_the_block() {
    let mut bytes = compiled(&json!({
        "condition": { "name": "looped", "subagent": true },
        "hook": { "name": "guard", "on": "PreToolUse", "only_if": { "is": "looped" }, "block": "No." },
    }));
    // The name is followed by the number of the node that it stands for, which is one less than its own.
    let child = memchr::memmem::find(&bytes, b"looped").unwrap() + "looped".len();
    bytes[child] += 1;
    let event = Event::new(EventKind::PreToolUse, json!({ "tool_name": "deploy" }));
    let reply = decide(&Graph::open(&bytes).unwrap(), &event, &World::new(), Options::default()).reply;
    assert!(reply.is_blocked() && reply.reasons[0].contains("holds itself"), "{reply:?}");
}

#[test]
fn a_rewrite_changes_only_its_call() {
    let rewrite = json!({ "/call/text": "uv {/call/text}" });
    let bytes = compiled(
        &json!({ "hook": { "name": "uv", "on": "PreToolUse", "only_if": { "runs": "pip" }, "rewrite": rewrite } }),
    );
    let graph = Graph::open(&bytes).unwrap();
    let calls = vec!["pip install a", "pip  install \"b; c\" 'ü'", "pip list", "echo pip", "grep 'pip install' pip"];
    let part = (select(&SURROUNDINGS[..]), select(calls), select(vec!["; ", " && ", " || ", " | ", "\n"]));
    proptest!(cases(256), |(parts in vec(part, 1..5), description in ".{0,20}")| {
        let input = |prefix: &str| {
            let written = parts.iter().map(|(around, call, joint)| {
                let prefix = if call.starts_with("pip") { prefix } else { "" };
                around.replace("CALL", &format!("{prefix}{call}")) + joint
            });
            json!({ "command": written.collect::<String>() + "true", "description": description, "timeout": 5 })
        };
        let payload = json!({ "session_id": "s", "tool_name": "Bash", "tool_input": input("") });
        let event = Event::new(EventKind::PreToolUse, payload);
        let reply = decide(&graph, &event, &World::new(), Options::default()).reply;
        prop_assert_eq!(reply.permission, None);
        prop_assert_eq!(reply.rewritten, Some(input("uv ")).filter(|changed| *changed != input("")));
    });
}
