//! Telling the policies' own files.

use std::path::Path;

use super::evaluator::Evaluator;
use super::files::File;
use crate::compile::BUILT_IN;
use crate::pattern::path::normalize;

impl Evaluator<'_> {
    /// Whether it is a policy that was loaded or would be, or a folder that holds one and is changed as a whole. A policy may be a
    /// link, so both its name and where it really is count.
    pub(super) fn is_policy(&self, file: &File) -> bool {
        let policies = self.memo.policy_paths.get_or_init(|| {
            let mut paths = Vec::new();
            for name in self.graph.files.iter().filter(|name| !name.starts_with(BUILT_IN)) {
                let path = normalize(name, self.sources.project(), self.sources.home());
                paths.push(self.sources.disk().resolve(&path));
                paths.push(path);
            }
            paths
        });
        let holds = |path: &str, policy: &str| policy == path || file.recursive && Path::new(policy).starts_with(path);
        self.would_be_loaded(file)
            || policies.iter().any(|policy| holds(&file.resolved, policy) || holds(&file.spelled, policy))
    }

    fn would_be_loaded(&self, file: &File) -> bool {
        let path = Path::new(&file.resolved);
        let is_its_folder = |folder: &String| path.parent() == Some(Path::new(&self.sources.disk().resolve(folder)));
        path.extension().is_some_and(|extension| extension == "toml")
            && self.sources.policy_folders().iter().any(is_its_folder)
    }
}
