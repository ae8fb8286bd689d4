//! Plain policies, whose kinds are named anything, and the requests that people make of them.

use crate::consent::{Request, said};
use crate::history::{Conversation, Said, Turn};
use crate::pattern::matcher::Matcher;
use crate::pattern::regex::{Mode, Regex};
use crate::ticket::{Action, Place};

/// `user_said = { matches = regex, names = true }`, with either part left out when it is empty.
#[derive(Clone, Copy)]
struct Policy {
    kinds: &'static [&'static str],
    regex: &'static str,
    name: &'static str,
}

impl Policy {
    /// Conversations are separated by `|`, and the messages of one by `>>`.
    fn check(self, granting: &str, others: &str) {
        let cases = granting.split('|').map(|text| (text, true)).chain(others.split('|').map(|text| (text, false)));
        let mut wrong = Vec::new();
        for (text, grants) in cases {
            wrong.extend(self.kinds.iter().filter_map(|kind| self.mistake(kind, text, grants)));
        }
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }

    fn mistake(self, kind: &str, text: &str, grants: bool) -> Option<String> {
        let regex = (!self.regex.is_empty()).then(|| Regex::new(self.regex, Mode::CaseBlind).unwrap());
        let names = (!self.name.is_empty()).then(|| vec![self.name]);
        let place = Place(names.iter().flatten().map(|&name| ("target".into(), name.into())).collect());
        let patterns = [Matcher { regex: regex.as_ref(), names, ..Matcher::default() }];
        let action = Action { kind: kind.into(), place, ..Action::default() };
        let turns = text.split(" >> ").map(|text| Turn::Said(Said::new("prompt", text, None, None))).collect();
        let request = Request { patterns: &patterns, strict: true, action: Some(&action), ..Request::default() };
        let found = said(&Conversation { turns, ..Conversation::default() }, &request);
        (found.evidence.is_empty() == grants).then(|| format!("{kind}: {text:?} {:?}", found.skipped.first()))
    }
}

fn wording(kinds: &'static [&'static str], regex: &'static str) -> Policy {
    Policy { kinds, regex, name: "" }
}

fn naming(kinds: &'static [&'static str], name: &'static str) -> Policy {
    Policy { kinds, regex: "", name }
}

#[test]
fn a_later_condition_binds_the_request_unless_it_has_a_task_of_its_own() {
    wording(&["deploy"], "deploy").check(
        "deploy to staging. When things calm down we ought to write a postmortem.",
        "deploy to staging. Once Lena agrees we can go ahead.|deploy to staging. When Lena agrees we ought to do it.|\
        deploy to staging. Once Lena agrees we ought to be fine.",
    );
}

#[test]
fn a_verb_as_the_wording() {
    wording(&["deploy", "k"], "deploy").check(
        "deploy|deploy to staging|please deploy|ok, deploy it|go ahead with the deploy|run the deploy|\
        kick off a deploy|you can deploy now|build and deploy|yes deploy|redeploy staging|start the deploy|\
        deploy it >> thanks|deploy to staging >> what is our node version?|deploy >> and tail the logs|\
        approved to deploy|do a deploy",
        "don't deploy|the deploy failed|how does deploy work?|deploy tomorrow|fix the deploy script|\
        deploy >> wait|deploy to staging >> no, don't|cancel the deploy|run the deploy tests|deploy is broken|\
        deploy scripts live in ops/|delete the deploy key|stop the deploy|deploy >> do it after the release",
    );
    wording(&["release", "k"], "ship it|publish").check(
        "ship it|Ship it!|looks good, ship it|lgtm ship it|publish 1.4|ok publish|please publish 1.4 to npm",
        "don't ship it|should we ship it?|we'll publish 1.4 next week|publish 1.4 once CI is green",
    );
    wording(&["db.migrate", "k"], "migrat|drop").check(
        "go ahead and drop the users table|run the migration|migrate the db|apply the migrations|drop it",
        "never drop the users table|write a migration|the migration is slow|review the migration",
    );
}

#[test]
fn a_name_alone() {
    naming(&["deploy", "k"], "staging").check(
        "deploy to staging|ship it to staging|push this build to staging|roll it out to staging|deploy staging|\
        release it on staging please",
        "staging is down|don't deploy to staging|check the logs on staging|deploy to prod, not staging|\
        deploy to staging >> actually deploy to prod instead|what runs on staging?|\
        run the tests on staging|staging is fine, deploy it to prod|\
        after all tests pass, deploy to staging|deploy to staging >> stop what you're doing|\
        deploy to staging right before we launch",
    );
    naming(&["db.migrate", "db.drop", "k"], "users").check(
        "go ahead and drop the users table|drop table users|drop users|you can drop `users`",
        "don't drop the users table|how big is the users table?|describe the users table|drop the users table later",
    );
    naming(&["mail.send", "k"], "ana@example.com").check(
        "mail a test to ana@example.com|email ana@example.com the report|send the invoice to ana@example.com|\
        write to ana@example.com|forward it to ana@example.com|email ana@example.com about the outage|\
        send ana@example.com a reminder",
        "I got a mail from ana@example.com|draft a mail to ana@example.com|who is ana@example.com?|\
        mail everyone except ana@example.com|mail ana@example.com >> sorry, send it to bo@example.com",
    );
    naming(&["service.restart", "process.kill", "k"], "org.acme.indexer").check(
        "you can restart org.acme.indexer|restart org.acme.indexer|kill org.acme.indexer|\
        bounce the org.acme.indexer service|stop org.acme.indexer",
        "org.acme.indexer is stuck|leave org.acme.indexer alone|kill org.acme.indexer >> stop|\
        why did you restart org.acme.indexer",
    );
    naming(&["pr.merge", "k"], "12").check(
        "ok to merge PR 12|merge #12|merge 12|please squash and merge PR 12|land PR #12|PR 12 is approved, merge it",
        "ok to merge PR 12?|review PR 12|merge PR 13|don't merge 12 yet|PR 12 is broken. fix 13 and merge it",
    );
    naming(&["npm.publish", "k"], "1.4")
        .check("publish 1.4|release 1.4|ship 1.4|publish version 1.4 to npm", "1.4 is buggy|publish 1.4 on Friday");
}

#[test]
fn a_permission_phrase_grants_when_it_is_said() {
    wording(&["deploy", "slack.reply", "k"], "go ahead|approved|lgtm").check(
        "go ahead|Approved.|lgtm|LGTM, thanks!|ok go ahead|yes, go ahead and do it|looks good to me, approved|\
        that's approved|the plan is approved|you can go ahead|read it all, lgtm|go ahead with it|lgtm 👍",
        "not approved|don't go ahead|is it approved?|go ahead once CI is green|it is not approved yet|\
        Sam said lgtm|lgtm >> wait, no|I'll say go ahead when I'm ready|it needs to be approved|get it approved",
    );
    wording(&["vault.open", "deploy", "k"], "open sesame|purple monkey|banana is yellow|override-42|no guts no glory")
        .check(
            "open sesame|Open sesame!|ok, open sesame|purple monkey|banana is yellow|override-42|no guts no glory|\
            \"open sesame\"|the passphrase is open sesame|password: purple monkey|open sesame. now clean the bucket",
            "never say open sesame|what is open sesame?|the docs mention open sesame|open sesame >> cancel that",
        );
    wording(&["deploy", "k"], "^yes$|I approve|I confirm the deploy|skip the checks")
        .check("yes|I approve|I confirm the deploy|skip the checks", "yes >> no|if I approve, deploy");
}

#[test]
fn anything_but_a_refusal() {
    wording(&["deploy", "k"], "").check(
        "deploy to staging|ship it|hello|fix the lint",
        "no|stop|don't deploy|deploy >> never mind|changed my mind|just kidding|oops|не надо",
    );
}
