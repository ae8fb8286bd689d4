//! cc-notes rulings.
