//! Word endings, as `inflection.toml` lists them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Base,
    /// A plural, or a verb's third person.
    S,
    Ing,
    Past,
}

#[derive(Default, Deserialize)]
struct Inflections {
    endings: Vec<Ending>,
    /// Each form with its dictionary word.
    irregular_present: BTreeMap<String, String>,
    irregular_past: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Ending {
    ending: String,
    /// The letters of the dictionary word that the ending takes the place of.
    #[serde(default)]
    replaces: String,
    form: Form,
}

static INFLECTIONS: LazyLock<Inflections> =
    LazyLock::new(|| toml::from_str(include_str!("inflection.toml")).unwrap_or_default());

/// Every dictionary word of which this lower-case word could be an inflected form.
pub fn stems(word: &str) -> Vec<(String, Form)> {
    let mut stems = Vec::new();
    stems.extend(INFLECTIONS.irregular_present.get(word).map(|base| (base.clone(), Form::S)));
    stems.extend(INFLECTIONS.irregular_past.get(word).map(|base| (base.clone(), Form::Past)));
    for Ending { ending, replaces, form } in &INFLECTIONS.endings {
        let Some(stem) = word.strip_suffix(ending.as_str()).filter(|stem| !stem.is_empty()) else { continue };
        stems.push((format!("{stem}{replaces}"), *form));
        // "stopped"
        let mut letters = stem.chars();
        if *form != Form::S && replaces.is_empty() && letters.next_back() == letters.clone().next_back() {
            stems.push((letters.as_str().to_owned(), *form));
        }
    }
    stems
}

/// Which form of the dictionary word this is, if any. Both are in lower case.
pub fn form_of(word: &str, base: &str) -> Option<Form> {
    if word == base {
        return Some(Form::Base);
    }
    stems(word).into_iter().find(|(stem, _)| stem == base).map(|(_, form)| form)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_forms_from_other_words() {
        for (word, base, form) in [
            ("pushes", "push", Some(Form::S)),
            ("replied", "reply", Some(Form::Past)),
            ("merging", "merge", Some(Form::Ing)),
            ("stopped", "stop", Some(Form::Past)),
            ("sent", "send", Some(Form::Past)),
            ("postgres", "post", None),
            ("", "", Some(Form::Base)),
        ] {
            assert_eq!(form_of(word, base), form, "{word}");
        }
    }
}
