//! The values of each node that hangs on just one whole choice, for each of its options.

use crate::formula::{Calculation, Formula, Id, Interval};

const MOST_OPTIONS: f64 = 1_001.0;
const MOST_ENTRIES: usize = 4_000_000;

pub(super) struct Tables(Vec<Table>);

enum Table {
    Constant(f64),
    /// From the variable's lowest value up.
    Of {
        variable: usize,
        values: Vec<f64>,
    },
    Absent,
}

impl Tables {
    pub fn new(formula: &Formula, variables: &[Interval]) -> Tables {
        let (mut tables, mut entries) = (Vec::new(), 0);
        for id in formula.ids() {
            let table = match formula.nodes[id].calculation {
                _ if entries > MOST_ENTRIES => Table::Absent,
                Calculation::Variable(variable) => match variables[variable as usize] {
                    range if range.is_point() => Table::Constant(range.low),
                    range if formula.nodes[id].is_whole && range.width() < MOST_OPTIONS => {
                        let values = (0..=range.width() as u32).map(|step| range.low + f64::from(step)).collect();
                        Table::Of { variable: variable as usize, values }
                    }
                    _ => Table::Absent,
                },
                Calculation::Constant(bits) => Table::Constant(f64::from_bits(bits)),
                _ => derived(formula, id, &tables).unwrap_or(Table::Absent),
            };
            entries += if let Table::Of { values, .. } = &table { values.len() } else { 0 };
            tables.push(table);
        }
        Tables(tables)
    }

    pub fn of(&self, id: Id) -> Option<(usize, &[f64])> {
        if let Table::Of { variable, values } = &self.0[id] { Some((*variable, values)) } else { None }
    }
}

fn derived(formula: &Formula, id: Id, tables: &[Table]) -> Option<Table> {
    let mut sole = None;
    for input in formula.inputs(id) {
        match &tables[input] {
            Table::Constant(_) => {}
            Table::Of { variable, values } if sole.is_none_or(|(own, _)| own == *variable) => {
                sole = Some((*variable, values.len()));
            }
            _ => return None,
        }
    }
    let value = |option: usize| {
        formula.value(&formula.nodes[id], |input| match &tables[input] {
            Table::Constant(value) => *value,
            Table::Of { values, .. } => values[option],
            Table::Absent => f64::NAN,
        })
    };
    Some(match sole {
        Some((variable, options)) => Table::Of { variable, values: (0..options).map(value).collect() },
        None => Table::Constant(value(0)),
    })
}
