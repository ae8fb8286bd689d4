//! Text that the client marked as pasted.

const OPENING: &str = "<pasted_content";

#[derive(Debug, PartialEq, Eq)]
pub enum Segment<'t> {
    Typed(&'t str),
    /// Without its tags.
    Pasted(&'t str),
}

pub struct Paste<'t> {
    pub content: &'t str,
    /// In bytes, with the tags.
    pub length: usize,
}

/// The paste that `text` starts with. Pasted text can hold a closing tag of its own, so the paste runs to the last one
/// that repeats its id, or else to the end.
pub fn paste_at(text: &str) -> Option<Paste<'_>> {
    let tagged = text.strip_prefix(OPENING)?;
    let (attributes, inside) = tagged.split_once('>').unwrap_or(("", tagged));
    let (content, after) = inside.rsplit_once(&format!("</pasted_content{attributes}>")).unwrap_or((inside, ""));
    Some(Paste { content, length: text.len() - after.len() })
}

pub fn segments(mut text: &str) -> Vec<Segment<'_>> {
    let mut segments = Vec::new();
    while let Some(start) = text.find(OPENING)
        && let Some((typed, rest)) = text.split_at_checked(start)
        && let Some(paste) = paste_at(rest)
    {
        segments.extend([Segment::Typed(typed), Segment::Pasted(paste.content)]);
        text = rest.get(paste.length..).unwrap_or_default();
    }
    segments.push(Segment::Typed(text));
    segments
}
