//! The `field` condition.

use serde_json::Value;

use super::evaluator::Evaluator;
use super::finding::Finding;
use super::scope::Scope;
use crate::graph::{Bound, FieldTest};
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
        let equals = test.equals.as_ref().map(|literal| literal.value());
        let other = test.same_as.as_ref().map(|other| self.read(other.as_str(), scope)).transpose()?;
        let [above, below] =
            [&test.above, &test.below].map(|bound| bound.as_ref().map(|bound| self.bound(bound, scope)).transpose());
        let (above, below) = (above?, below?);
        let beyond = |bound: Option<Option<f64>>, item: &Value, is_beyond: fn(f64, f64, f64) -> bool| {
            bound.is_none_or(|bound| {
                bound.zip(number(item)).is_some_and(|(bound, item)| is_beyond(item, bound, test.margin))
            })
        };
        let fits = |item: &Value| {
            equals.as_ref().is_none_or(|literal| is_equal(item, literal) || spells(item, literal))
                && other.as_ref().is_none_or(|other| {
                    other.as_ref().is_some_and(|other| is_equal(item, other) || as_text(item) == as_text(other))
                })
                && test.glob.as_ref().is_none_or(|globs| globs.iter().any(|glob| glob.is_match(&as_text(item))))
                && test
                    .matches
                    .as_ref()
                    .is_none_or(|regexes| regexes.iter().any(|regex| regex.is_match(&as_text(item))))
                && beyond(above, item, |item, bound, margin| item > bound - margin)
                && beyond(below, item, |item, bound, margin| item < bound + margin)
        };
        // A list is tested item by item, so its brackets and commas never fit a pattern.
        Ok(match value {
            Value::Array(items) if test.glob.is_some() || test.matches.is_some() => items.iter().any(fits),
            Value::Array(items) => fits(value) || items.iter().any(fits),
            _ => fits(value),
        })
    }

    fn bound(&self, bound: &Bound, scope: Scope) -> Result<Option<f64>, String> {
        match bound {
            Bound::Number(number) => Ok(Some(*number)),
            Bound::At(pointer) => Ok(self.read(pointer.as_str(), scope)?.as_deref().and_then(number)),
        }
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
