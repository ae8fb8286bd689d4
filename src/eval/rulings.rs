//! The `user_ruled` condition.

use super::evaluator::Evaluator;
use super::finding::Finding;
use super::scope::Scope;
use crate::graph::Ruled;
use crate::pattern::words::names;

impl Evaluator<'_> {
    pub(super) fn ruled(&self, ruled: &Ruled, scope: Scope) -> Result<Finding, String> {
        let (mut rulings, mut near_misses) = (Vec::new(), Vec::new());
        if let Some(term) =
            ruled.key.as_ref().and_then(|key| scope.action()?.place.get(key)).filter(|term| !term.is_empty())
        {
            for ruling in self.sources.search_rulings(term)?.into_iter().filter(|ruling| names(&ruling.body, term)) {
                match ruled.tags.iter().find(|tag| !ruling.tags.contains(tag)) {
                    Some(tag) => near_misses.push(self.near_miss(&ruling.body, &format!("it lacks the tag {tag}"))),
                    None => rulings.push(ruling),
                }
            }
        }
        for id in &ruled.ids {
            rulings.extend(self.sources.ruling(id)?);
        }
        let started = if rulings.is_empty() { None } else { self.sources.history().started()? };
        let (earlier, later): (Vec<_>, Vec<_>) =
            rulings.iter().partition(|ruling| started.is_some_and(|started| ruling.updated_at < started));
        for ruling in later {
            near_misses.push(self.near_miss(&ruling.body, "it was not written before this session began"));
        }
        Ok(self.unspent(earlier.iter().map(|ruling| ruling.evidence()).collect(), near_misses, scope))
    }
}
