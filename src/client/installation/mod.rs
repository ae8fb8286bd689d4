//! Where each client keeps its hook lines.
