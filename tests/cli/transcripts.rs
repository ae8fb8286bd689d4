//! Recorded and generated transcripts.
