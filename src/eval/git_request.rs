//! What the evaluator may ask about a repository, and about files that no repository holds.

use chrono::{DateTime, Utc};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum GitRequest {
    /// `root`, `branch`, `head`, `dirty` or `default_branch` of the repository that holds the folder.
    Field {
        folder: String,
        field: String,
    },
    /// Where a push goes. `operands` are the words after `push` that are no options; `flags` keep their dashes.
    Push {
        folder: String,
        operands: Vec<String>,
        flags: Vec<String>,
    },
    /// A fact about that push which costs a further look.
    PushDetail {
        folder: String,
        operands: Vec<String>,
        flags: Vec<String>,
        detail: PushDetail,
    },
    /// What a Git command run in the folder would lose: `files` and `commits`.
    Loss {
        folder: String,
        discard: Discard,
    },
    /// What deleting the path would lose of the work that was there at that time: `files` and `commits`.
    DeletionLoss {
        path: String,
        before: DateTime<Utc>,
    },
    /// Whether the path, or a file below it, was there at that time.
    Preexisting {
        path: String,
        before: DateTime<Utc>,
    },
    Ignored {
        path: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PushDetail {
    Url,
    Tags,
    DefaultBranch,
    ForcedBySettings,
}

/// What a Git command throws away. An empty `paths` is the whole work tree.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Discard {
    /// Files are overwritten from a commit, or without one from the index.
    Changes {
        source: Option<String>,
        paths: Vec<String>,
    },
    /// `git checkout` with no `--`, whose first operand is a commit if it can be, and otherwise a path.
    Checkout {
        operands: Vec<String>,
    },
    /// The work tree and the current branch are set to a commit.
    Reset {
        target: String,
    },
    /// What `git clean` removes when given these options.
    Untracked {
        options: Vec<String>,
        paths: Vec<String>,
    },
    /// `others` are branches that the same line may delete too, so they keep nothing.
    Branches {
        names: Vec<String>,
        others: Vec<String>,
    },
    Worktree {
        path: String,
    },
}
