//! The other clients, by their recorded payloads.
