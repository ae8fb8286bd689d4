//! Reading transcript files.
