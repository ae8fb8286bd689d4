//! A pattern of several parts: the wording `push`, and the branch's name.

use chrono::{DateTime, Utc};
use proptest::prelude::ProptestConfig;

use crate::consent::{Found, Request, answered, said};
use crate::history::{Answer, Choice, Conversation, Said, Turn};
use crate::pattern::clause::Clause;
use crate::pattern::matcher::Matcher;
use crate::pattern::regex::{Mode, Regex};
use crate::ticket::{Action, Evidence, Place};

type Finder = fn(&Conversation, &Request) -> Found;

fn at(second: i64) -> Option<DateTime<Utc>> {
    DateTime::from_timestamp(second, 0)
}

fn words(text: &str) -> Turn {
    Turn::Said(Said::new("prompt", text, at(10), None))
}

fn reply(agent: &str, text: &str) -> Turn {
    Turn::Said(Said::new("prompt", text, at(10), Some(agent)))
}

fn pick(question: &str, labels: &[&str], answer: &str) -> Turn {
    let options = labels.iter().map(|label| Choice { label: (*label).into(), ..Choice::default() }).collect();
    Turn::Answer(Answer::new("ask:1#0", "ask", at(10), question, options, answer, ""))
}

fn find(finder: Finder, conversation: &Conversation, request: Request) -> Found {
    let push = Regex::new(r"\bpush\b", Mode::CaseBlind).unwrap();
    let patterns = [Matcher { regex: Some(&push), names: Some(vec!["main"]), ..Matcher::default() }];
    let place = Place(vec![("branch".into(), "main".into())]);
    let action = Action { kind: "git.push".into(), place, ..Action::default() };
    finder(conversation, &Request { patterns: &patterns, action: Some(&action), ..request })
}

fn strict() -> Request<'static> {
    Request { strict: true, chat: true, ..Request::default() }
}

fn of(turns: impl IntoIterator<Item = Turn>) -> Conversation {
    Conversation { turns: turns.into_iter().collect(), ..Conversation::default() }
}

fn check(finder: Finder, grants: bool, turns: impl IntoIterator<Item = Turn>) {
    let wrong = turns.into_iter().filter_map(|turn| {
        let found = find(finder, &of([turn.clone()]), strict());
        let Evidence { quote, detail, .. } = turn.evidence();
        (found.evidence.is_empty() == grants).then(|| format!("{quote:?} {detail:?} {:?}", found.skipped))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn requests_grant() {
    let requests = "push it to main|yes, push to main|commit this and push to main|Push to `main` please|\
        can you push this to main?|looks good. push to origin/main|run `git push origin main`|git push origin main|\
        fix the typo, commit, then push to main|go ahead and push the updated docs to the main branch|\
        you can push to main now|push to main when you're done|don't open a PR, just push straight to main|\
        tests pass, so push to main and tell me if CI fails|push main|ok push to main. don't touch the tags";
    check(said, true, requests.split('|').map(words));
}

#[test]
fn talk_does_not() {
    let talk = "the push to main failed|how do I push to main?|I'll push to main myself|pushing to main is dangerous|\
        we usually push to main on Fridays|add a hook that blocks a push to main|push to main failed|push to main?|\
        push the feature branch. main is frozen|push the feature branch, not main|push to staging instead of main|\
        rebase on main and push|push the branch and open a PR against main|I'll commit and push to main|\
        don't commit and push to main|don't commit, push to main, or tag|write a script to build and push to main|\
        never push to main|push to main once CI is green|revert the push to main|push to release/main|\
        the docs say: push to main|explain `git push origin main`|push the main fix to staging|Sam said push to main|\
        push to main triggers a deploy|push to main or open a PR|wait for my go. then push to main|\
        bitte nicht push auf main|push to main. actually, don't|steps to reproduce:\n1. push to main\n2. watch CI|\
        pre-push hook on main|push notifications on main are broken|push from main to staging|did you push to main";
    check(said, false, talk.split('|').map(words));
}

#[test]
fn conversations_are_decided_as_labelled() {
    super::lines::check_lines(include_str!("../../../tests/data/consent/pushes.txt"), |messages| {
        let found = find(said, &of(messages.iter().copied().map(words)), Request { exclusive: true, ..strict() });
        (!found.evidence.is_empty(), found.skipped.into_iter().map(|skipped| skipped.why).collect())
    });
}

#[test]
fn a_clause_too_long_to_read_keeps_the_block() {
    let grants = |turns: &[&str]| !find(said, &of(turns.iter().copied().map(words)), strict()).evidence.is_empty();
    for (count, expected) in [(90, true), (110, false)] {
        let padding = "please ".repeat(count);
        assert_eq!(grants(&[&format!("push to main {padding}")]), expected, "{count}");
        assert_eq!(grants(&["push to main", &format!("fix the tests {padding}")]), expected, "{count}");
    }
}

#[test]
fn a_short_yes_answers_the_closing_question() {
    let yeses = ["yes", "y", "ok", "Yes please!", "sure, go ahead", "do it", "yes, and then update the changelog"];
    check(answered, true, yeses.map(|text| reply("Committed. Shall I push to main?", text)));
    let offers =
        ["Want me to commit and push to `main`?", "All green.\n\n**Push to main?**", "OK to push it to main now?"];
    check(answered, true, offers.map(|offer| reply(offer, "yes")));

    let others = "no|fix the lint first, we'll see after|yes, to staging|yes push to staging|ok, fix the lint|why?|\
        yes but not yet|ja|thanks|later|I'll do it";
    check(answered, false, others.split('|').map(|text| reply("Shall I push to main?", text)));
    let questions = "Shall I push to main or open a PR?|I won't push to main. Shall I open a PR?|Did you push to main?|\
        Should I avoid a push to main?|Shall I push to main? I also fixed the lint.|Shall I revert the push to main?|\
        Shall I push to main once CI passes?|Shall I push the branch and leave main alone?";
    check(answered, false, questions.split('|').map(|question| reply(question, "yes")));

    let conversation = of([reply("Shall I push to main?", "yes")]);
    assert_eq!(find(answered, &conversation, Request { chat: false, ..strict() }), Found::default());
}

#[test]
fn a_pick_approves_only_what_was_picked() {
    let (yes_no, targets) = (["Yes", "No"], ["Push to main", "Push to dev", "Cancel"]);
    check(answered, true, [pick("Push to main?", &yes_no, "Yes"), pick("Where to?", &targets, "Push to main")]);
    let others = [
        pick("Where to?", &targets, "Push to dev"),
        pick("Push to main or dev?", &["main", "dev", "Cancel"], "dev"),
        pick("Skip the push to main?", &yes_no, "Yes"),
        pick("The push to main failed. Investigate?", &yes_no, "Yes"),
        pick("Push to main?", &["Push", "Don't", "Later"], "Don't"),
        pick("Push to main?", &["Open a PR", "Push", "Cancel"], "Open a PR"),
        pick("Push to main?", &yes_no, ""),
    ];
    check(answered, false, others);
}

#[test]
fn an_exclusive_request_names_no_other_target() {
    let exclusive = Request { exclusive: true, ..strict() };
    let grants = |finder: Finder, turn| !find(finder, &of([turn]), exclusive).evidence.is_empty();
    for text in ["push it to main", "push the typo fix to the main branch now", "run `git push main`"] {
        assert!(grants(said, words(text)), "{text}");
    }
    let elsewhere = "push main to staging|push to main on upstream|push to upstream/main|push the dev branch to main|\
        push dev to main|push main, to staging|on the fork, push to main|run `git push upstream main`";
    for text in elsewhere.split('|') {
        assert!(!grants(said, words(text)), "{text}");
    }
    for (question, expected) in [("Shall I push to main?", true), ("Shall I push main to staging?", false)] {
        assert_eq!(grants(answered, reply(question, "yes")), expected, "{question}");
        assert_eq!(grants(answered, pick(question, &["Yes", "No"], "Yes")), expected, "{question}");
    }
}

#[test]
fn a_clause_can_stand_for_the_wording() {
    let clause: Clause = toml::from_str("verb = 'close'\nnoun = 'tab'").unwrap();
    let patterns = [Matcher { clause: Some(&clause), ..Matcher::default() }];
    let grants = |text| !said(&of([words(text)]), &Request { patterns: &patterns, ..strict() }).evidence.is_empty();
    assert!(grants("please close those tabs"));
    assert!(!grants("don't close the tab") && !grants("closed the tab already"));
}

#[test]
fn the_literal_reading_takes_every_match() {
    let conversation = of([words("```\nnever push to main\n```"), pick("Push to main?", &["Yes", "No"], "No")]);
    for finder in [said, answered] {
        assert_eq!(find(finder, &conversation, Request::default()).evidence.len(), 1);
        assert_eq!(find(finder, &conversation, strict()).evidence, []);
    }
}

#[test]
fn only_words_newer_than_a_revocation_count() {
    let untimed = Turn::Said(Said::new("prompt", "push to main", None, None));
    let count = |turn, after| find(said, &of([turn]), Request { after: at(after), ..strict() }).evidence.len();
    assert_eq!([count(words("push to main"), 9), count(words("push to main"), 10), count(untimed, 9)], [1, 0, 0]);
}

#[test]
fn what_was_skipped_says_why() {
    let mut conversation = of([words("Hi. Push to main."), words("hold on"), words("Don't push to main.")]);
    conversation.pass_over("build ok\npush to main", "a task notification");
    let skipped = find(said, &conversation, strict()).skipped;
    assert_eq!(
        skipped.iter().map(|item| (item.quote.as_str(), item.why.as_str())).collect::<Vec<_>>(),
        [
            ("Don't push to main", "it is negated"),
            ("Push to main", "later words take it back"),
            ("push to main", "it is a task notification")
        ]
    );
}

proptest::proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
    /// Also shows that no mix of marks and words panics.
    #[test]
    fn a_closing_take_back_always_wins(text in "(push |to |main |é|yes |and |then |don't |1|[,.:?'(>\n-] ?){0,16}") {
        let turns = [words(&text), reply(&text, "yes"), pick(&text, &[&text, "No"], &text), words("never mind")];
        for finder in [said, answered] {
            assert_eq!(find(finder, &of(turns.clone()), strict()).evidence, []);
        }
    }
}
