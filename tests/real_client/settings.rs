//! Settings that change mid-session.
