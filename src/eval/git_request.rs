//! What the evaluator may ask about a repository.

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum GitRequest {
    Field { folder: String, field: String },
    Push { folder: String, operands: Vec<String>, flags: Vec<String> },
}
