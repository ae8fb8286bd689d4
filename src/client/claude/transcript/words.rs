//! Reading what was said in a tree.

use std::io;
use std::ops::ControlFlow;

use chrono::{DateTime, Utc};
use memchr::memmem::Finder;
use serde_json::Value;

use super::branch::Branch;
use super::lines::forward;
use super::tree::{Source, Tree};
use crate::client::claude::record::{Budget, Heard, Line, Listener, Role, Speaker, Speech, is_bookkeeping};
use crate::history::{Conversation, Message, Query};

/// Leaving out older words could hide one that a rule looks for, so having more than this is an error.
const MOST_WORDS: usize = 32 << 20;
/// How far to look into a rewound start for words that a deny can mention, in lines.
const REWOUND_SAMPLE: u32 = 200;
/// In a lane's file, one line in this many is parsed just to see how old it is.
const DATE_EVERY: u32 = 32;

pub fn conversation(tree: &Tree, query: &Query) -> io::Result<Conversation> {
    let mut conversation = Conversation::default();
    if let Some(lane) = &tree.lane {
        note_brief(lane, query, &mut conversation)?;
    }
    let reach = if tree.lane.is_some() { first_mention(&tree.root, query.mentions)? } else { None };
    let (mut heard, since) = read_root(&tree.root, query, reach, &mut conversation)?;
    // Lanes are read back to the same moment as the root, so no take-back is missed for being in another file.
    for lane in tree.lane.iter().chain(&tree.others(since)?).filter(|lane| lane.speaker == Speaker::Parent) {
        heard.extend(read_subagent_dialogs(lane, query, since, &mut conversation)?);
    }
    heard.sort_by_key(|heard| heard.at);
    conversation.turns = heard.into_iter().map(|heard| heard.turn).collect();
    Ok(conversation)
}

/// The root's turns in the window, or from the offset `reach` if that is further back, and the time at which they start.
fn read_root(
    root: &Source,
    query: &Query,
    reach: Option<u64>,
    conversation: &mut Conversation,
) -> io::Result<(Vec<Heard>, Option<DateTime<Utc>>)> {
    let mut listener = Listener::new(query, conversation);
    let mut branch = Branch::new(&root.path);
    let mut budget = Budget(query.window);
    let mut lines = root.backward();
    let (mut since, mut past_the_start) = (None, 0);
    while let Some((offset, bytes)) = lines.previous()? {
        let inside = !budget.is_spent() || reach.is_some_and(|reach| offset >= reach);
        past_the_start += u32::from(branch.has_ended());
        if (!inside && !listener.is_waiting()) || past_the_start > REWOUND_SAMPLE {
            break;
        }
        let read = |line: &Line| -> io::Result<()> {
            let speech = Speech::of(line, root.speaker);
            let matters = matches!(speech, Speech::Prompt(_) | Speech::DialogInput(_) | Speech::Agent(_));
            if !branch.step_back(offset, line, matters)? {
                listener.rewound(&speech);
            } else if inside {
                budget.count(&speech);
                since = if budget.is_spent() { line.at().or(since) } else { None };
                listener.hear(line, speech);
            } else {
                listener.complete(line, &speech);
            }
            Ok(())
        };
        Line::with(bytes, read).transpose()?;
        if listener.bytes() > MOST_WORDS {
            return Err(io::Error::other("the window holds more than 32 MB of messages"));
        }
    }
    Ok((listener.finish(), since))
}

/// What the user typed in a subagent's dialogs.
fn read_subagent_dialogs(
    lane: &Source,
    query: &Query,
    since: Option<DateTime<Utc>>,
    conversation: &mut Conversation,
) -> io::Result<Vec<Heard>> {
    let marks = Listener::DIALOG_MARKS.map(Finder::new);
    let mut listener = Listener::new(query, conversation);
    let mut lines = lane.backward();
    let (mut count, mut inside) = (0_u32, !Budget(query.window).is_spent());
    while (inside || listener.is_waiting())
        && let Some((_, bytes)) = lines.previous()?
    {
        if count.is_multiple_of(DATE_EVERY)
            || listener.is_waiting()
            || marks.iter().any(|mark| mark.find(bytes).is_some())
        {
            Line::with(bytes, |line| {
                inside &= line.at().is_none_or(|at| Some(at) >= since);
                match Speech::of(line, lane.speaker) {
                    speech @ Speech::DialogInput(_) if inside => listener.hear(line, speech),
                    speech => listener.complete(line, &speech),
                }
            });
        }
        count = count.wrapping_add(1);
    }
    Ok(listener.finish())
}

/// A brief often claims the user's permission, and a deny should say that it saw that.
fn note_brief(lane: &Source, query: &Query, conversation: &mut Conversation) -> io::Result<()> {
    let mut listener = Listener::new(query, conversation);
    let note = |line: &Line| match Speech::of(line, lane.speaker) {
        speech @ Speech::Brief(_) => {
            listener.hear(line, speech);
            true
        }
        _ => line.role() == Role::Assistant,
    };
    first_line(lane, |_| true, note).map(drop)
}

/// The offset of the first line on which the user names one of `values`.
fn first_mention(root: &Source, values: &[String]) -> io::Result<Option<u64>> {
    let values: Vec<&str> = values.iter().map(String::as_str).filter(|value| !value.is_empty()).collect();
    if values.is_empty() {
        return Ok(None);
    }
    let as_written = |value: &&str| {
        let quoted = Value::from(*value).to_string();
        Finder::new(quoted.get(1..quoted.len() - 1).unwrap_or_default()).into_owned()
    };
    let finders: Vec<Finder> = values.iter().map(as_written).collect();
    let mentions = |line: &Line| {
        line.role() != Role::Assistant
            && match Speech::of(line, root.speaker) {
                Speech::Prompt(prompt) => values.iter().any(|value| prompt.words.contains(value)),
                Speech::DialogInput(input) => values.iter().any(|value| input.mentions(value)),
                _ => false,
            }
    };
    first_line(root, |bytes| finders.iter().any(|finder| finder.find(bytes).is_some()), mentions)
}

fn first_line(
    source: &Source,
    worth_parsing: impl Fn(&[u8]) -> bool,
    mut fits: impl FnMut(&Line) -> bool,
) -> io::Result<Option<u64>> {
    forward(&source.path, 0..source.end, |range, bytes| {
        let found = !is_bookkeeping(bytes) && worth_parsing(bytes) && Line::with(bytes, &mut fits) == Some(true);
        if found { ControlFlow::Break(range.start) } else { ControlFlow::Continue(()) }
    })
}

/// The last `count` messages and calls of one file, oldest first.
pub fn recent(source: &Source, count: usize, tool_results: bool) -> io::Result<Vec<Message>> {
    let mut messages = Vec::new();
    let mut branch = Branch::new(&source.path);
    let mut lines = source.backward();
    while messages.len() < count
        && !branch.has_ended()
        && let Some((offset, bytes)) = lines.previous()?
    {
        let read = |line: &Line| -> io::Result<()> {
            let shown = messages_on(line, source.speaker, tool_results);
            if branch.step_back(offset, line, !shown.is_empty())? {
                messages.extend(shown.into_iter().rev());
            }
            Ok(())
        };
        Line::with(bytes, read).transpose()?;
    }
    messages.truncate(count);
    messages.reverse();
    Ok(messages)
}

fn messages_on(line: &Line, speaker: Speaker, tool_results: bool) -> Vec<Message> {
    let mut messages = match Speech::of(line, speaker) {
        Speech::Prompt(prompt) => vec![Message { from_user: true, text: prompt.words }],
        Speech::Brief(text) => vec![Message::not_from_user(format!("[brief] {text}"))],
        Speech::Agent(text) => vec![Message::not_from_user(text)],
        _ => Vec::new(),
    };
    messages.extend(line.calls().map(|call| Message::call(call.name.name(), &call.input.value())));
    if tool_results {
        messages.extend(line.results().map(|result| Message::result(&result.content.joined_text())));
    }
    messages
}
