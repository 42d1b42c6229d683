//! From a value back to the numbers that a program holds for it.

use minmaxer_answers::Value;
use minmaxer_ir::{Keys, Program, Type};

/// In the order of the results of `Program::asking`. `None` if the value is not of this type.
pub(crate) fn cells_of(program: &Program, value: &Value, ty: &Type) -> Option<Vec<f64>> {
    let parts: Vec<(&Value, &Type)> = match (value, ty) {
        (Value::Array(entries), Type::Array(keys, item)) if entries.len() == keys.count() as usize => {
            entries.iter().map(|(_, value)| (value, &**item)).collect()
        }
        (Value::Record(fields), Type::Record(record)) => {
            fields.iter().zip(&record.fields).map(|((_, value), (_, ty))| (value, ty)).collect()
        }
        _ => return Some(leaves(program, value, ty)?.concat()),
    };
    parts
        .into_iter()
        .map(|(value, ty)| cells_of(program, value, ty))
        .collect::<Option<Vec<_>>>()
        .map(|all| all.concat())
}

/// The cells of each leaf of the type.
fn leaves(program: &Program, value: &Value, ty: &Type) -> Option<Vec<Vec<f64>>> {
    let side_by_side = |items: &mut dyn Iterator<Item = &Value>, item: &Type, count: u32| {
        let mut all = vec![Vec::new(); item.leaf_count()];
        for value in items {
            all.iter_mut().zip(leaves(program, value, item)?).for_each(|(all, own)| all.extend(own));
        }
        for (all, leaf) in all.iter_mut().zip(item.leaves()) {
            all.resize(leaf.cells.unwrap_or(1) as usize * count as usize, 0.0);
        }
        Some(all)
    };
    match (value, ty) {
        (Value::Array(entries), Type::Array(keys, item)) if entries.len() == keys.count() as usize => {
            side_by_side(&mut entries.iter().map(|(_, value)| value), item, keys.count())
        }
        (Value::List(items), Type::List(item, capacity)) if items.len() <= *capacity as usize => {
            Some([vec![vec![items.len() as f64]], side_by_side(&mut items.iter(), item, *capacity)?].concat())
        }
        (Value::Bag(items) | Value::List(items), Type::Bag(keys) | Type::Ranked { keys, .. }) => {
            let mut counts = vec![0.0; keys.count() as usize];
            for item in items {
                *counts.get_mut(offset(*keys, scalar(program, item, &keys.key_type())? as i64)?)? += 1.0;
            }
            Some(vec![counts])
        }
        (Value::Record(fields), Type::Record(record)) => {
            let own = fields.iter().zip(&record.fields).map(|((_, value), (_, ty))| leaves(program, value, ty));
            own.collect::<Option<Vec<_>>>().map(|all| all.concat())
        }
        _ => Some(vec![vec![scalar(program, value, ty)?]]),
    }
}

fn offset(keys: Keys, key: i64) -> Option<usize> {
    let (first, step) = keys.first_and_step();
    let distance = key.checked_sub(first)?;
    usize::try_from(distance.checked_div(step).filter(|offset| offset * step == distance)?).ok()
}

pub(super) fn scalar(program: &Program, value: &Value, ty: &Type) -> Option<f64> {
    match (value, ty) {
        (Value::None, Type::Member(_) | Type::None) => Some(0.0),
        (Value::Member(member), Type::Member(family)) => {
            let at = program.families[family.index as usize].members.iter().position(|own| own == member)?;
            Some(at as f64 + 1.0)
        }
        _ => value.number().filter(|_| ty.is_number()),
    }
}
