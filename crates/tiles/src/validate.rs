//! The checks that let a map index its planes without fear. Every table goes through them, whoever made it.

use crate::table::{Guard, MOST_PLANES, MOST_REACH, MOST_VALUES, Pass, Rule, Table, Test};

const MOST_OCTAVES: u32 = 16;

pub(crate) fn table(table: &Table) -> Result<(), String> {
    require(table.planes() <= MOST_PLANES, || format!("there are more than {MOST_PLANES} layers and passes"))?;
    require(!table.layers.is_empty(), || "there is no layer to paint on".into())?;
    for plane in 0..table.planes() {
        let fits = (1..=MOST_VALUES).contains(&table.value_count(plane));
        require(fits, || format!("a layer or pass must have from 1 to {MOST_VALUES} values"))?;
    }
    for (number, each) in table.passes.iter().enumerate() {
        pass(table, number, each).map_err(|why| format!("in pass `{}`, {why}", each.name))?;
    }
    for assumption in &table.assumptions {
        let tested = assumption.tests.iter().try_for_each(|each| test(table, each, table.layers.len()));
        tested.map_err(|why| format!("in assumption `{}`, {why}", assumption.name))?;
    }
    Ok(())
}

fn pass(table: &Table, number: usize, pass: &Pass) -> Result<(), String> {
    require(pass.over.iter().all(|&under| under < number), || "a pass that it lies over is not earlier".into())?;
    require(!pass.stacks || pass.over.is_empty(), || "rules that stack cannot lie over another pass".into())?;
    for outcome in &pass.outcomes {
        require(outcome.tiles.iter().all(|tile| tile.turns < 4), || "a tile has more than 3 turns".into())?;
        let scatters = outcome.scatter.iter().flatten().all(|scatter| scatter.count != 0);
        require(scatters, || "a random offset has nothing to pick from".into())?;
    }
    pass.rules.iter().try_for_each(|each| rule(table, number, each))
}

fn rule(table: &Table, pass: usize, rule: &Rule) -> Result<(), String> {
    let is_known = |&choice: &u16| table.passes[pass].outcome(choice).is_some();
    require(!rule.choices.is_empty() && rule.choices.iter().all(is_known), || "a rule lacks its outcome".into())?;
    within_reach(rule.anchor.0, rule.anchor.1)?;
    let is_sound = |guard: &Guard| match *guard {
        Guard::Chance { among, .. } => among > 0,
        Guard::Noise { scale, octaves, .. } => scale.is_finite() && octaves <= MOST_OCTAVES,
        Guard::Spaced(spacing) => spacing.every.0 > 0 && spacing.every.1 > 0,
        Guard::Switch(switch) => switch < table.switches.len(),
    };
    require(rule.guards.iter().all(is_sound), || "a rule's chance, noise, spacing or switch is out of range".into())?;
    rule.tests.iter().try_for_each(|each| test(table, each, table.plane_of(pass)))
}

fn test(table: &Table, test: &Test, readable: usize) -> Result<(), String> {
    require(test.plane < readable, || "a test reads something that is not made yet".into())?;
    let stacks = test.plane.checked_sub(table.layers.len()).is_some_and(|pass| table.passes[pass].stacks);
    require(!stacks, || "a test reads a pass that stacks".into())?;
    require(test.values.len() == table.value_count(test.plane) + 1, || "a test does not fit its layer".into())?;
    within_reach(test.dx, test.dy)
}

fn within_reach(dx: i32, dy: i32) -> Result<(), String> {
    let reach = -MOST_REACH..=MOST_REACH;
    require(reach.contains(&dx) && reach.contains(&dy), || format!("a rule looks more than {MOST_REACH} cells away"))
}

fn require(holds: bool, why: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(why()) }
}
