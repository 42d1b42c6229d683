//! From the values of the variables to the branches that play takes, and back.

use minmaxer_game::Branch;

use super::Formula;

/// The most options that are tried in turn to find the one with a given code.
const MOST_TRIED: usize = 4_096;

impl Formula {
    pub(crate) fn values_at(&self, point: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; self.nodes.len()];
        self.evaluate(point, &mut values);
        values
    }

    pub(crate) fn branches(&self, point: &[f64]) -> Vec<Branch> {
        let values = self.values_at(point);
        let reached = self.variables.iter().filter(|variable| values[variable.guard] != 0.0);
        let branch = |code: f64, is_whole| if is_whole { Branch(code as i64) } else { Branch::from_real(code + 0.0) };
        reached.map(|variable| branch(values[variable.code], variable.is_whole)).collect()
    }

    /// The point that takes these branches. Where no option has a branch, a near one stands in.
    pub(crate) fn point(&self, branches: &[Branch]) -> Vec<f64> {
        let mut point: Vec<f64> = self.variables.iter().map(|variable| variable.range.clamp(0.0)).collect();
        let mut branches = branches.iter();
        for (place, variable) in self.variables.iter().enumerate() {
            if self.constant(variable.guard).unwrap_or_else(|| self.values_at(&point)[variable.guard]) == 0.0 {
                continue;
            }
            let Some(branch) = branches.next() else { break };
            let code = if variable.is_whole { branch.0 as f64 } else { branch.real() };
            let mut code_of = |value: f64| {
                point[place] = value;
                self.values_at(&point)[variable.code]
            };
            let (low, mut value) = (variable.range.low, code);
            if variable.code != variable.node {
                // Most such codes go up in equal steps.
                let first = code_of(low);
                value = (low + (code - first) / (code_of(low + 1.0) - first)).round();
                if code_of(value) != code {
                    let tried = MOST_TRIED.min(variable.range.width() as usize + 1);
                    value = (0..tried).map(|step| low + step as f64).find(|&own| code_of(own) == code).unwrap_or(low);
                }
            }
            point[place] = variable.range.clamp(value);
        }
        point
    }

    /// Terms in which more is better as the model has them, or the other way round.
    pub(crate) fn signed(&self, term: f64) -> f64 {
        if self.minimizes { 0.0 - term } else { term + 0.0 }
    }
}
