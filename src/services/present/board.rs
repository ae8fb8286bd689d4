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

#[derive(Debug, Default, Deserialize)]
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
        let evidence = Evidence { id, source: "board".to_owned(), quote, said_at: None, detail: String::new() };
        Answer { evidence, question, options, chosen, typed: typed.to_owned() }
            .described(&join_lines(context.map(String::as_str)))
    }
}

impl Board {
    pub fn answers(&self) -> Vec<Answer> {
        let Some(given) = &self.interactions else { return Vec::new() };
        let blocks = self.doc.as_ref().and_then(|doc| doc.blocks.as_deref()).unwrap_or_default();
        let asked = |id: &str| Asked::find(blocks, None, id).unwrap_or_default();
        let mut answers = Vec::new();
        for (id, pick) in given.choices.iter().flatten() {
            let asked = asked(id);
            let picked = asked.options().filter(|option| pick.option_ids.iter().flatten().any(|id| *id == option.id));
            let chosen = picked.map(|option| option.label.clone()).collect();
            answers.push(asked.answer(format!("board:choice:{id}"), asked.choices(), chosen, pick.typed()));
        }
        for (id, input) in given.inputs.iter().flatten().filter(|(_, input)| !input.typed().is_empty()) {
            answers.push(asked(id).answer(format!("board:input:{id}"), Vec::new(), Vec::new(), input.typed()));
        }
        for (id, notes) in given.feedback.iter().flatten() {
            let asked = asked(id);
            for note in notes {
                let id = format!("board:feedback:{id}:{}", note.id);
                answers.push(asked.answer(id, asked.choices(), Vec::new(), note.typed()));
            }
        }
        for (id, decision) in given.decisions.iter().flatten().filter(|(_, decision)| decision.verdict != "cleared") {
            let options = ["approved", "rejected"].map(|label| Choice { label: label.into(), ..Choice::default() });
            let chosen = vec![decision.verdict.clone()];
            answers.push(asked(id).answer(format!("board:decision:{id}"), options.into(), chosen, decision.typed()));
        }
        answers
    }
}
