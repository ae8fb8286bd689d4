//! English word endings.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Base,
    /// A plural, or a verb's third person.
    S,
    Ing,
    Past,
}

/// A dictionary form, then its past forms.
const IRREGULAR: &str = "be was were been,begin began begun,break broke broken,bring brought,build built,buy bought,\
    choose chose chosen,do did done,find found,forget forgot forgotten,freeze froze frozen,get got gotten,\
    give gave given,go went gone,have had,hide hid hidden,hold held,keep kept,leave left,lose lost,make made,\
    overwrite overwrote overwritten,pay paid,rebuild rebuilt,rerun reran,rewrite rewrote rewritten,run ran,say said,\
    see saw seen,sell sold,send sent,take took taken,tear tore torn,tell told,throw threw thrown,undo undid undone,\
    write wrote written";

/// Which form of the dictionary word this is, if any. Both are in lower case.
pub fn form_of(word: &str, base: &str) -> Option<Form> {
    if word == base {
        return Some(Form::Base);
    }
    let last = base.chars().next_back()?;
    let ending = word.strip_prefix(base).map(|ending| (ending, ending.strip_prefix(last)));
    let shortened = base.strip_suffix(['e', 'y']).and_then(|stem| word.strip_prefix(stem));
    match (ending, last, shortened) {
        (Some(("s" | "es", _)), ..) | (_, 'y', Some("ies")) => Some(Form::S),
        (Some(("ing", _) | (_, Some("ing"))), ..) | (_, 'e', Some("ing")) => Some(Form::Ing),
        (Some(("ed", _) | (_, Some("ed"))), ..) | (_, 'e', Some("ed")) | (_, 'y', Some("ied")) => Some(Form::Past),
        _ => irregular(word, base),
    }
}

fn irregular(word: &str, base: &str) -> Option<Form> {
    if matches!((base, word), ("be", "is" | "are" | "am") | ("have", "has")) {
        return Some(Form::S);
    }
    // "go" and "be" apart, a past form keeps its first letter, which spares most words the search.
    if !matches!(base, "go" | "be") && word.chars().next() != base.chars().next() {
        return None;
    }
    let forms = IRREGULAR.split(',').find_map(|entry| entry.strip_prefix(base)?.strip_prefix(' '))?;
    forms.split(' ').any(|form| form == word).then_some(Form::Past)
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
