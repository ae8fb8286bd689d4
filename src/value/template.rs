//! Text with `{/pointer}` holes. A value is put in once, as text; other braces are plain.

use serde::{Deserialize, Serialize};

use super::pointer::Pointer;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Template(Vec<Part>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Text(String),
    Hole(Pointer),
}

impl Template {
    pub fn parse(source: &str) -> Result<Self, String> {
        let mut parts = Vec::new();
        let mut text = String::new();
        let mut rest = source;
        while let Some((before, opened)) = rest.split_once("{/") {
            text.push_str(before);
            let end = opened.find(['}', '{', '\n']).and_then(|at| opened.split_at_checked(at));
            match end.and_then(|(inside, after)| Some((inside, after.strip_prefix('}')?))) {
                Some((inside, after)) => {
                    if !text.is_empty() {
                        parts.push(Part::Text(std::mem::take(&mut text)));
                    }
                    parts.push(Part::Hole(Pointer::parse(&format!("/{inside}"))?));
                    rest = after;
                }
                None => {
                    text.push_str("{/");
                    rest = opened;
                }
            }
        }
        text.push_str(rest);
        if !text.is_empty() {
            parts.push(Part::Text(text));
        }
        Ok(Self(parts))
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    pub fn pointers(&self) -> impl Iterator<Item = &Pointer> {
        self.0.iter().filter_map(|part| match part {
            Part::Hole(pointer) => Some(pointer),
            Part::Text(_) => None,
        })
    }

    /// `fill` gets each hole's pointer and the text rendered so far, which tells it how to escape the value.
    pub fn render<E>(&self, mut fill: impl FnMut(&Pointer, &str) -> Result<String, E>) -> Result<String, E> {
        let mut rendered = String::new();
        for part in &self.0 {
            match part {
                Part::Text(text) => rendered.push_str(text),
                Part::Hole(pointer) => rendered.push_str(&fill(pointer, &rendered)?),
            }
        }
        Ok(rendered)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(source: &str) -> String {
        Template::parse(source).unwrap().render(|pointer, _| Ok::<_, ()>(format!("<{{{pointer}}}>"))).unwrap()
    }

    #[test]
    fn a_value_is_never_expanded_again() {
        assert_eq!(render("a {/x/y} b"), "a <{/x/y}> b");
    }

    #[test]
    fn other_braces_are_plain() {
        assert_eq!(render("{} {x} {{/a}} {/open {/b} {/"), "{} {x} {<{/a}>} {/open <{/b}> {/");
    }
}
