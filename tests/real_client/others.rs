//! The other clients.
