//! The user's picks and notes on a cc-present board.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::history::{Answer, Choice, join_lines};
use crate::ticket::Evidence;

/// What `cc-present outcomes` prints.
#[derive(Debug, Default, Deserialize)]
pub struct Board {
    doc: Option<Document>,
    interactions: Option<Interactions>,
    rounds: Option<Rounds>,
}

#[derive(Debug, Deserialize)]
struct Rounds {
    /// The closed rounds, oldest first.
    history: Option<Vec<Round>>,
}

/// The blocks as they stood when the round closed, and what the user had done to them by then.
#[derive(Debug, Deserialize)]
struct Round {
    blocks: Option<Vec<Block>>,
    #[serde(flatten)]
    interactions: Interactions,
}

#[derive(Debug, Deserialize)]
struct Document {
    blocks: Option<Vec<Block>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Block {
    id: String,
    #[serde(rename = "type")]
    kind: String,
    title: Option<String>,
    summary: Option<String>,
    prompt: Option<String>,
    md: Option<String>,
    options: Option<Vec<BlockOption>>,
    children: Option<Vec<Block>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct BlockOption {
    id: String,
    label: String,
    hint: Option<String>,
}

/// Each map is keyed by a block's id.
#[derive(Debug, Deserialize)]
struct Interactions {
    choices: Option<BTreeMap<String, Interaction>>,
    inputs: Option<BTreeMap<String, Interaction>>,
    feedback: Option<BTreeMap<String, Vec<Interaction>>>,
    decisions: Option<BTreeMap<String, Interaction>>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Interaction {
    id: String,
    option_ids: Option<Vec<String>>,
    verdict: String,
    #[serde(alias = "other", alias = "note")]
    text: Option<String>,
}

impl Interaction {
    fn typed(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }
}

/// A block and the card around it. Either can be unknown.
#[derive(Default)]
struct Asked<'a> {
    block: Option<&'a Block>,
    card: Option<&'a Block>,
}

impl<'a> Asked<'a> {
    fn find(blocks: &'a [Block], card: Option<&'a Block>, id: &str) -> Option<Self> {
        blocks.iter().find_map(|block| {
            let card = if block.kind == "card" { Some(block) } else { card };
            if block.id == id {
                Some(Self { block: Some(block), card })
            } else {
                Self::find(block.children.as_ref()?, card, id)
            }
        })
    }

    fn options(&self) -> impl Iterator<Item = &'a BlockOption> + use<'a> {
        self.block.into_iter().flat_map(|block| block.options.iter().flatten())
    }

    fn choices(&self) -> Vec<Choice> {
        let choice = |option: &BlockOption| Choice {
            label: option.label.clone(),
            description: option.hint.clone().unwrap_or_default(),
        };
        self.options().map(choice).collect()
    }

    fn answer(&self, id: String, options: Vec<Choice>, chosen: Vec<String>, typed: &str) -> Answer {
        let own_wording = self.block.into_iter().flat_map(|block| [&block.prompt, &block.title]);
        let mut wordings = own_wording.chain(self.card.map(|card| &card.title)).flatten();
        let question = wordings.find(|text| !text.is_empty()).cloned().unwrap_or_default();
        let context = self.card.into_iter().flat_map(|card| {
            let markdown = card.children.iter().flatten().filter(|child| child.kind == "markdown");
            [&card.title, &card.summary].into_iter().chain(markdown.map(|child| &child.md)).flatten()
        });
        let quote = join_lines([chosen.join(", ").as_str(), typed]);
        let evidence = Evidence { id, source: Evidence::BOARD.to_owned(), quote, said_at: None, detail: String::new() };
        Answer { evidence, question, options, chosen, typed: typed.to_owned() }
            .described(&join_lines(context.map(String::as_str)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Choice,
    Input,
    Feedback,
    Decision,
}

/// One thing that the user did to one block.
#[derive(PartialEq)]
struct Response<'a> {
    kind: Kind,
    block: &'a str,
    given: &'a Interaction,
}

impl Interactions {
    fn responses(&self) -> Vec<Response<'_>> {
        let mut responses = Vec::new();
        for (block, given) in self.choices.iter().flatten() {
            responses.push(Response { kind: Kind::Choice, block, given });
        }
        for (block, given) in self.inputs.iter().flatten().filter(|(_, input)| !input.typed().is_empty()) {
            responses.push(Response { kind: Kind::Input, block, given });
        }
        for (block, notes) in self.feedback.iter().flatten() {
            responses.extend(notes.iter().map(|given| Response { kind: Kind::Feedback, block, given }));
        }
        for (block, given) in self.decisions.iter().flatten().filter(|(_, decision)| decision.verdict != "cleared") {
            responses.push(Response { kind: Kind::Decision, block, given });
        }
        responses
    }
}

impl Response<'_> {
    fn answer_to(&self, asked: &Asked) -> Answer {
        let Self { block, given, .. } = self;
        match self.kind {
            Kind::Choice => {
                let picked =
                    asked.options().filter(|option| given.option_ids.iter().flatten().any(|id| *id == option.id));
                let chosen = picked.map(|option| option.label.clone()).collect();
                asked.answer(format!("board:choice:{block}"), asked.choices(), chosen, given.typed())
            }
            Kind::Input => asked.answer(format!("board:input:{block}"), Vec::new(), Vec::new(), given.typed()),
            Kind::Feedback => {
                asked.answer(format!("board:feedback:{block}:{}", given.id), asked.choices(), Vec::new(), given.typed())
            }
            Kind::Decision => {
                let options = ["approved", "rejected"].map(|label| Choice { label: label.into(), ..Choice::default() });
                let chosen = vec![given.verdict.clone()];
                asked.answer(format!("board:decision:{block}"), options.into(), chosen, given.typed())
            }
        }
    }
}

impl Board {
    pub fn answers(&self) -> Vec<Answer> {
        let responses = self.interactions.as_ref().map(Interactions::responses).unwrap_or_default();
        responses.iter().filter_map(|response| self.answer(response)).collect()
    }

    /// A response stays with its block's id when the agent rewrites the block. It then answers nothing.
    fn answer(&self, response: &Response) -> Option<Answer> {
        let blocks = self.doc.as_ref().and_then(|doc| doc.blocks.as_deref()).unwrap_or_default();
        let present = Asked::find(blocks, None, response.block);
        let Some(then) = self.as_first_answered(response) else {
            return Some(response.answer_to(&present.unwrap_or_default()));
        };
        let answer = response.answer_to(&then);
        present.is_none_or(|present| response.answer_to(&present) == answer).then_some(answer)
    }

    /// The block in the round that the response was given in, if that has closed. Later rounds carry the response along.
    fn as_first_answered(&self, response: &Response) -> Option<Asked<'_>> {
        let mut earliest = None;
        for round in self.rounds.as_ref()?.history.iter().flatten().rev() {
            let Some(asked) = Asked::find(round.blocks.as_deref().unwrap_or_default(), None, response.block) else {
                continue;
            };
            if !round.interactions.responses().contains(response) {
                break;
            }
            earliest = Some(asked);
        }
        earliest
    }
}
