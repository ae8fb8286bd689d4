//! The shell parser against its vectors.
