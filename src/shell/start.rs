//! What is true before a line runs.

pub struct Start<'a> {
    pub cwd: &'a str,
    pub home: &'a str,
    /// The tool was asked to run the whole line in the background.
    pub background: bool,
    /// The value of a variable that the line does not set, where it can be known.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}
