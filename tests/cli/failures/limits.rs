//! Each limit, and large jobs inside the limits. The caps on memory and CPU time are far above what linear work needs,
//! so they measure nothing: they only end a run that would otherwise take the machine.

use serde_json::{Value, json};

use super::{NO_FORCE, Reply, bash, call, capped, guarded_by, reply_to};

const NO_LOCKS: &str = r#"
[[hook]]
name = "locks"
on = "PreToolUse"
only_if.writes = "*.lock"
block = "Not {/file/relative} in {/call/text}."
"#;

#[track_caller]
fn under_caps(policy: &str, event: &Value) -> Reply {
    reply_to(&mut capped(&guarded_by(policy), &["-v 600000", "-t 30"]), event)
}

fn blocking(condition: &str) -> String {
    format!("[[hook]]\nname = 'h'\non = 'PreToolUse'\nonly_if = {condition}\nblock = 'No.'\n")
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (1..=count).map(item).collect()
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth)].concat()
}

fn mail(recipients: usize) -> Value {
    call("mail", json!({ "to": (0..recipients).map(|number| format!("{number}@example.com")).collect::<Vec<_>>() }))
}

#[test]
fn a_policy_past_a_limit_is_refused_by_name() {
    let conditions = |body: fn(usize) -> String| {
        let chain = numbered(100, |at| format!("[[condition]]\nname = 'c{at}'\n{}\n", body(at - 1)));
        format!("[[condition]]\nname = 'c0'\ntool = 'Bash'\n{chain}{}", blocking("{ is = 'c100' }"))
    };
    let lookups = |count: usize, uses: usize| {
        let argument = |at: usize| format!("{{/lookup/l{}/stdout}}", at - 1).repeat(uses);
        let chain = numbered(count, |at| format!("[[lookup]]\nname = 'l{at}'\nrun = ['true', '{}']\n", argument(at)));
        let in_order = numbered(count, |at| format!("'/lookup/l{at}/status' = 0,"));
        format!(
            "[[lookup]]\nname = 'l0'\nrun = ['true']\n{chain}{}",
            blocking(&format!("{{ field = {{ {in_order} }} }}"))
        )
    };
    let policies = [
        ("#".repeat((8 << 20) + 1), "limit of 8 MB"),
        (blocking(&nested("{ not = ", "{ tool = 'Bash' }", " }", 70)), "64 levels"),
        (blocking(&nested("{ not = ", "{ tool = 'Bash' }", " }", 50_000)), "recursion"),
        (format!("a{} = 1", ".a".repeat(50_000)), "recursion"),
        (conditions(|last| format!("is = 'c{last}'")), "64 levels"),
        (conditions(|last| format!("is = ['c{last}', 'c{last}']")), "50000 parts"),
        (lookups(40, 2), "256 lookups"),
        (lookups(2000, 1), "256 lookups"),
        (blocking("{ content = '((a{1000}){1000}){1000}' }"), "size limit"),
        (blocking(&format!("{{ content = '{}' }}", nested("(", "a", ")", 50_000))), "nested"),
        (blocking(&format!("{{ writes = '{}' }}", "{a,b}".repeat(40))), "10 groups"),
    ];
    for (policy, limit) in policies {
        under_caps(&policy, &bash("make")).assert_denies(limit);
    }
}

#[test]
fn a_command_past_a_limit_keeps_the_block_on_calls_and_on_files() {
    let guarded = "git push -f; touch a.lock";
    let commands = [
        nested("$(", guarded, ")", 50_000),
        nested("{ ", guarded, "; }", 50_000),
        format!("{}git push -f; {}touch a.lock", "sudo ".repeat(1000), "sudo ".repeat(1000)),
        "a;".repeat(500_000) + guarded,
        numbered(40_000, |at| format!("a{at};")) + guarded,
        format!("a=aaaa; {} {guarded}", "a=$a$a;".repeat(64)),
        format!("echo {}; {guarded}", "a".repeat(3 << 20)),
    ];
    for policy in [NO_FORCE, NO_LOCKS] {
        let sandbox = guarded_by(policy);
        for command in &commands {
            let reply = reply_to(&mut capped(&sandbox, &["-v 600000", "-t 30"]), &bash(command));
            let names_the_limit = reply.reason().starts_with("This command is too large to check");
            assert!(reply.reason().starts_with("No") || names_the_limit, "{reply:?} for {}", &command[..20]);
        }
    }
}

#[test]
fn a_path_past_the_limit_keeps_the_block() {
    let write = call("Write", json!({ "file_path": "a/".repeat(100_000) + "b.lock", "content": "" }));
    under_caps(NO_LOCKS, &write).assert_denies("longer than 4096 bytes");
}

#[test]
fn a_lookup_past_its_limit_keeps_the_block() {
    let guard = blocking("{ field.'/lookup/big/stdout' = 'never' }");
    let policy = format!("lookup = {{ name = 'big', run = ['head', '-c', '5000000', '/dev/zero'] }}\n{guard}");
    under_caps(&policy, &bash("make")).assert_denies("printed more than the limit");

    let sandbox = guarded_by(&blocking("{ field.'/file/disk' = 'never' }"));
    sandbox.write("big", "a".repeat(9 << 20));
    reply_to(&mut capped(&sandbox, &["-v 600000"]), &bash("cat big")).assert_denies("larger than 8");
}

#[test]
fn a_large_command_inside_the_limits_is_judged_exactly() {
    for harmless in [format!("echo {};", "a".repeat(1 << 20)), numbered(2000, |at| format!("git push origin b{at};"))] {
        under_caps(NO_FORCE, &bash(&harmless)).assert_silent();
        assert_eq!(under_caps(NO_FORCE, &bash(&(harmless + "git push -f"))).reason(), "No force.");
    }
}

#[test]
fn ten_thousand_matches_give_a_short_answer() {
    let remove = bash(&format!("rm{}", numbered(10_000, |at| format!(" {at}.lock"))));
    let each = "hook = { name = 'h', on = 'PreToolUse', for_each = '/tool_input/to', block = 'Not {/item}.' }";
    let each = ["block", "ask", "warn"].map(|effect| under_caps(&each.replace("block", effect), &mail(10_000)));
    for reply in each.into_iter().chain([under_caps(NO_LOCKS, &remove)]) {
        let told = [reply.reason(), reply.context()].concat();
        assert!(told.starts_with("Not ") && told.contains("more matches") && told.len() < 32_000, "{reply:?}");
    }
    let allow = "hook = { name = 'h', on = 'PreToolUse', only_if = { runs = 'rm', writes = '*.lock' }, allow = true }";
    assert_eq!(under_caps(allow, &remove).decision(), "allow");
}

#[test]
fn one_call_may_need_a_thousand_tickets_and_no_more() {
    let policy = "
        hook = { name = 'h', on = 'PreToolUse', for_each = '/tool_input/to', block = 'No.', tickets = 'mail' }
        tickets = { kind = 'mail', reach = 'place', place.to = '/item', rule = { name = 'any', when.tool = 'mail' } }";
    let reply = under_caps(policy, &mail(1000));
    assert_eq!((reply.decision(), reply.context().matches("allowed by ticket").count()), ("", 1000));
    under_caps(policy, &mail(10_000)).assert_denies("more than 1000 ticket checks");
}

#[test]
fn ten_thousand_hooks_load_and_thousands_of_mistakes_are_reported() {
    let hooks = |count, key: &str| {
        numbered(count, |at| {
            format!("[[hook]]\nname = 'h{at}'\non = 'PreToolUse'\n{key} = 'p{at}'\nblock = 'No {at}.'\n")
        })
    };
    assert_eq!(under_caps(&hooks(10_000, "only_if.runs"), &bash("p9999")).reason(), "No 9999.");
    let names = numbered(3000, |at| format!("[[condition]]\nname = 'q{at}'\ntool = 'Bash'\n"));
    under_caps(&(hooks(3000, "only_if.is") + &names), &bash("make")).assert_denies("and 2997 more");
}
