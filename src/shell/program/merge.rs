//! Adding one entry to an earlier one of the same name.

use super::entry::{Program, Style};
use crate::value::list::List;

impl Program {
    /// Lists add up. Where the two disagree, on an option or on a key with one value, `later` decides.
    pub fn merge(&mut self, later: &Program) {
        if later.replace {
            return self.clone_from(later);
        }
        let restated = later.option_lists();
        let own = [&mut self.flags, &mut self.values, &mut self.attached, &mut self.pairs];
        for (kind, list) in own.into_iter().enumerate() {
            for (later_kind, added) in restated.into_iter().enumerate() {
                *list = if later_kind == kind { with_options(list, added) } else { without_options(list, added) };
            }
        }
        self.inert.add(&later.inert);
        self.directory.add(&later.directory);
        self.files.add(&later.files);
        self.options_first |= later.options_first;
        self.hides_status |= later.hides_status;
        if later.style != Style::default() {
            self.style = later.style;
        }
        self.wraps = later.wraps.clone().or(self.wraps.take());
        self.script = later.script.clone().or(self.script.take());
        self.remote = later.remote.clone().or(self.remote.take());
        self.aliases = later.aliases.clone().or(self.aliases.take());
        self.finds = later.finds.clone().or(self.finds.take());
        self.prints = later.prints.or(self.prints);
    }
}

/// Options that share a spelling become one option with all the spellings.
fn with_options(options: &[String], added: &[String]) -> List<String> {
    let mut options = options.to_vec();
    for new in added {
        let (same, others): (Vec<String>, Vec<String>) =
            options.into_iter().partition(|old| old.split(' ').any(|spelling| spells(new, spelling)));
        let known = same.join(" ");
        let new_spellings = new.split(' ').filter(|spelling| !spells(&known, spelling));
        options = others;
        options.push(known.split_whitespace().chain(new_spellings).collect::<Vec<_>>().join(" "));
    }
    options.into_iter().collect()
}

fn without_options(options: &[String], taken: &[String]) -> List<String> {
    let is_kept = |spelling: &&str| !taken.iter().any(|option| spells(option, spelling));
    let left = options.iter().map(|option| option.split(' ').filter(is_kept).collect::<Vec<_>>().join(" "));
    left.filter(|option| !option.is_empty()).collect()
}

fn spells(option: &str, spelling: &str) -> bool {
    option.split(' ').any(|own| own == spelling)
}
