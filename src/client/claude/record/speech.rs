//! Who is speaking on a line.

use serde::Deserialize;

use super::dialog::DialogInput;
use super::envelope::{self, NotTheUser, Proof};
use super::line::{Block, Field, Line, Role};
use crate::history::Window;

/// Who writes the prompts of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    /// In the root session.
    User,
    /// In a subagent's file, whose prompts are its brief. The user still answers its dialogs.
    Parent,
    /// In a session that it drives by typing into the terminal, dialogs included.
    Coordinator,
}

#[derive(Debug)]
pub enum Speech {
    Prompt(Prompt),
    /// What the user typed or picked in a tool call's dialog.
    DialogInput(DialogInput),
    /// What a lane was told to do.
    Brief(String),
    /// Text in the user's seat that is not theirs, and what it is.
    Imitation(String, NotTheUser),
    Agent(String),
    /// A tool call, or its result.
    Work,
    Nothing,
}

#[derive(Debug)]
pub struct Prompt {
    pub words: String,
    /// Typed while the agent worked, so it answers nothing that the agent said since.
    pub queued: bool,
    pub starts_turn: bool,
    /// From `claude -p` or an SDK caller.
    pub headless: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Attachment<'a> {
    #[serde(rename = "type")]
    kind: Field<'a>,
    prompt: Field<'a>,
    content: Field<'a>,
    origin: Field<'a>,
    command_mode: Field<'a>,
    is_meta: Field<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Origin<'a> {
    kind: Field<'a>,
}

impl Speech {
    pub fn of(line: &Line, speaker: Speaker) -> Self {
        let inline_subagent = speaker == Speaker::User && line.is_sidechain.is_true();
        let speech = match line.role() {
            Role::Assistant if inline_subagent => Self::Nothing,
            Role::Assistant => from_agent(line),
            Role::User => from_user_seat(line),
            Role::Attachment => from_attachment(line),
            Role::Other => Self::Nothing,
        };
        match speech {
            Self::Prompt(prompt) if inline_subagent => Self::Imitation(prompt.words, NotTheUser::Brief),
            Self::Prompt(prompt) if speaker != Speaker::User => Self::Brief(prompt.words),
            Self::Imitation(text, NotTheUser::Brief) if speaker != Speaker::User => Self::Brief(text),
            Self::DialogInput(_) if speaker == Speaker::Coordinator => Self::Work,
            speech => speech,
        }
    }

    /// Whether this is text that the user or their stand-in sent, and so a point that a rewind can go back to.
    pub fn is_sent(line: &Line) -> bool {
        line.role() == Role::User
            && !line.is_sidechain.is_true()
            && !line.is_meta.is_true()
            && line.row_source.name() != "harness"
            && !line.tool_use_result.is_present()
            && line.results().next().is_none()
    }
}

fn from_agent(line: &Line) -> Speech {
    let blocks = line.blocks();
    let text = blocks.iter().filter_map(Block::words).collect::<Vec<_>>().join("\n");
    if !text.trim().is_empty() {
        Speech::Agent(text)
    } else if blocks.iter().any(Block::is_call) {
        Speech::Work
    } else {
        Speech::Nothing
    }
}

fn from_user_seat(line: &Line) -> Speech {
    if line.tool_use_result.is_present() || line.results().next().is_some() {
        return DialogInput::of(line).map_or(Speech::Work, Speech::DialogInput);
    }
    let origin = line.origin.object::<Origin>().kind.name();
    if let Some(what) = not_a_person(line, origin) {
        return Speech::Imitation(line.content().joined_text(), what);
    }
    let source = line.prompt_source.name();
    let proof = if origin == "human" || !source.is_empty() { Proof::Marked } else { Proof::Wording };
    let words = match typed_words(line.content(), proof) {
        Ok(words) => words,
        Err(what) => return Speech::Imitation(line.content().joined_text(), what),
    };
    // Of the lines that the client writes for itself, only a built-in slash command holds a person's words.
    if proof == Proof::Wording
        && line.row_source.is_present()
        && envelope::slash_command(&line.content().joined_text()).is_none()
    {
        return Speech::Imitation(words, NotTheUser::Client);
    }
    let headless = source == "sdk" || (proof == Proof::Wording && is_headless(line));
    Speech::Prompt(Prompt { words, queued: source == "queued", starts_turn: true, headless })
}

fn is_headless(line: &Line) -> bool {
    line.entrypoint.name().starts_with("sdk")
}

/// What the line's own fields say that it is, unless that is a person. A value that is new to us is not a person.
fn not_a_person(line: &Line, origin: &str) -> Option<NotTheUser> {
    let source = line.prompt_source.name();
    let what = match (line.turn_origin.name(), line.row_source.name()) {
        _ if line.origin.is_present() && origin != "human" => other_origin(origin),
        _ if line.is_compact_summary.is_true() => NotTheUser::Summary,
        ("scheduled", _) => NotTheUser::Scheduled,
        (_, "hook") => NotTheUser::Hook,
        _ if line.is_meta.is_true() => NotTheUser::Client,
        _ if line.is_sidechain.is_true() => NotTheUser::Brief,
        _ if origin == "human" && source != "system" => return None,
        // A hook's `initialUserMessage` is marked like an SDK caller's prompt, even in an interactive session.
        _ if source == "sdk" && line.entrypoint.name() == "cli" => NotTheUser::Hook,
        ("" | "human" | "sdk", _) if matches!(source, "" | "typed" | "queued" | "sdk") => return None,
        _ => NotTheUser::Client,
    };
    Some(what)
}

fn other_origin(kind: &str) -> NotTheUser {
    match kind {
        "task-notification" => NotTheUser::Notification,
        "peer" | "coordinator" => NotTheUser::OtherAgent,
        "channel" => NotTheUser::Channel,
        _ => NotTheUser::Client,
    }
}

fn typed_words(content: Field, proof: Proof) -> Result<String, NotTheUser> {
    let mut parts = Vec::new();
    let mut instead = NotTheUser::Client;
    for block in content.blocks().iter().filter_map(Block::words) {
        if let Some(command) = envelope::slash_command(&block) {
            // Any later block is the command's expansion.
            parts.push(command);
            break;
        }
        match envelope::words_in(&block, proof) {
            Ok(words) => parts.push(words),
            Err(what) => instead = what,
        }
    }
    if parts.is_empty() { Err(instead) } else { Ok(parts.join("\n")) }
}

fn from_attachment(line: &Line) -> Speech {
    let attachment: Attachment = line.attachment.object();
    match attachment.kind.name() {
        "queued_command" => from_queue(line, &attachment),
        "hook_additional_context" => {
            Speech::Imitation(crate::value::json::as_text(&attachment.content.value()).into_owned(), NotTheUser::Hook)
        }
        _ => Speech::Nothing,
    }
}

fn from_queue(line: &Line, queued: &Attachment) -> Speech {
    let origin = queued.origin.object::<Origin>().kind.name();
    let words = match queued.command_mode.name() {
        _ if queued.origin.is_present() && origin != "human" => Err(other_origin(origin)),
        _ if queued.is_meta.is_true() || line.is_meta.is_true() => Err(NotTheUser::Client),
        "" | "prompt" if origin == "human" => typed_words(queued.prompt, Proof::Marked),
        "" | "prompt" => typed_words(queued.prompt, Proof::Wording),
        mode => Err(other_origin(mode)),
    };
    match words {
        Ok(words) => Speech::Prompt(Prompt { words, queued: true, starts_turn: false, headless: is_headless(line) }),
        Err(what) => Speech::Imitation(queued.prompt.joined_text(), what),
    }
}

/// What is left of a window while a file is read backwards.
#[derive(Debug, Clone, Copy)]
pub struct Budget(pub Window);

impl Budget {
    pub const SPENT: Self = Self(Window::Messages(0));

    pub fn is_spent(self) -> bool {
        self.0 == Self::SPENT.0
    }

    pub fn count(&mut self, speech: &Speech) {
        self.0 = match (self.0, speech) {
            (Window::Turn, Speech::Prompt(Prompt { starts_turn: true, .. }) | Speech::Brief(_)) => Self::SPENT.0,
            (
                Window::Messages(left),
                Speech::Prompt(_) | Speech::DialogInput(_) | Speech::Brief(_) | Speech::Agent(_),
            ) => Window::Messages(left.saturating_sub(1)),
            (window, _) => window,
        };
    }
}
