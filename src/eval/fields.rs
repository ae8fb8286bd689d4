//! The `field` condition.

use std::borrow::Cow;

use serde_json::Value;

use super::evaluator::Evaluator;
use super::finding::Finding;
use super::scope::Scope;
use crate::graph::{Bound, FieldTest, Literal};
use crate::value::json::as_text;
use crate::value::pointer::Pointer;
use crate::value::text::clip;

impl Evaluator<'_> {
    pub(super) fn field(&self, pointer: &Pointer, tests: &[FieldTest], scope: Scope) -> Result<Finding, String> {
        let value = self.read(pointer.as_str(), scope)?;
        self.trace.note(|| match &value {
            // The environment holds keys, and a trace gets pasted into bug reports.
            Some(_) if pointer.as_str().starts_with("/env/") => "it is set".to_owned(),
            Some(value) => format!("read {}", clip(&value.to_string(), 200)),
            None => "nothing there".to_owned(),
        });
        let each = tests
            .iter()
            .map(|test| self.passes(value.as_deref(), test, scope).map_or_else(Finding::failed, Finding::when));
        Ok(Finding::any(each))
    }

    fn passes(&self, value: Option<&Value>, test: &FieldTest, scope: Scope) -> Result<bool, String> {
        if let Some(count) = &test.count {
            if !self.passes(Some(&count_of(value).into()), count, scope)? {
                return Ok(false);
            }
            if test.only_counts() {
                return Ok(true);
            }
        }
        let Some(value) = value else { return Ok(test.exists == Some(false)) };
        if test.exists == Some(false) {
            return Ok(false);
        }
        let Some(wanted) = self.wanted(test, scope)? else { return Ok(false) };
        let fits = |item: &Value| wanted.fits(item);
        // A list is tested item by item, so its brackets and commas never fit a pattern.
        Ok(match value {
            Value::Array(items) if test.glob.is_some() || test.matches.is_some() => items.iter().any(fits),
            Value::Array(items) => fits(value) || items.iter().any(fits),
            _ => fits(value),
        })
    }

    /// `None` when the test compares with a value that is not there, which nothing fits.
    fn wanted<'t>(&self, test: &'t FieldTest, scope: Scope) -> Result<Option<Wanted<'t>>, String> {
        let mut wanted =
            Wanted { test, literal: test.equals.as_ref().map(Literal::value), same_as: None, above: None, below: None };
        if let Some(pointer) = &test.same_as {
            wanted.same_as = self.read(pointer.as_str(), scope)?.map(Cow::into_owned);
        }
        if let Some(bound) = &test.above {
            wanted.above = self.bound(bound, scope)?;
        }
        if let Some(bound) = &test.below {
            wanted.below = self.bound(bound, scope)?;
        }
        let is_whole = wanted.same_as.is_some() == test.same_as.is_some()
            && wanted.above.is_some() == test.above.is_some()
            && wanted.below.is_some() == test.below.is_some();
        Ok(is_whole.then_some(wanted))
    }

    fn bound(&self, bound: &Bound, scope: Scope) -> Result<Option<f64>, String> {
        match bound {
            Bound::Number(number) => Ok(Some(*number)),
            Bound::At(pointer) => Ok(self.read(pointer.as_str(), scope)?.as_deref().and_then(number)),
        }
    }
}

/// A test, with the values that its pointers name.
struct Wanted<'t> {
    test: &'t FieldTest,
    literal: Option<Value>,
    same_as: Option<Value>,
    above: Option<f64>,
    below: Option<f64>,
}

impl Wanted<'_> {
    fn fits(&self, item: &Value) -> bool {
        let FieldTest { glob, matches, margin, .. } = self.test;
        let text = as_text(item);
        let is_literal = |literal: &Value| is_equal(item, literal) || spells(item, literal);
        let is_same = |other: &Value| is_equal(item, other) || text == as_text(other);
        let is_above = |bound: f64| number(item).is_some_and(|number| number > bound - margin);
        let is_below = |bound: f64| number(item).is_some_and(|number| number < bound + margin);
        self.literal.as_ref().is_none_or(is_literal)
            && self.same_as.as_ref().is_none_or(is_same)
            && self.above.is_none_or(is_above)
            && self.below.is_none_or(is_below)
            && glob.as_ref().is_none_or(|globs| globs.iter().any(|glob| glob.is_match(&text)))
            && matches.as_ref().is_none_or(|regexes| regexes.iter().any(|regex| regex.is_match(&text)))
    }
}

fn count_of(value: Option<&Value>) -> usize {
    match value {
        None => 0,
        Some(Value::Array(items)) => items.len(),
        Some(Value::Object(fields)) => fields.len(),
        Some(_) => 1,
    }
}

/// `1` equals `1.0`, and two integers are compared exactly however large they are.
fn is_equal(left: &Value, right: &Value) -> bool {
    let has_fraction = left.is_f64() || right.is_f64();
    left == right || has_fraction && left.as_f64() == right.as_f64()
}

/// Operands, variables and a program's output are always strings, which `1` or `true` would otherwise never fit.
fn spells(value: &Value, literal: &Value) -> bool {
    value.as_str().is_some_and(|text| text == as_text(literal))
}

/// A command's option values are strings, so a string that spells a number counts.
fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Number(_) | Value::String(_) => as_text(value).trim().parse().ok(),
        _ => None,
    }
}
