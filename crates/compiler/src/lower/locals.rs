//! The bindings of one scope, which are found by name as quickly among many as among few.

use std::collections::BTreeMap;

use super::scope::Binding;

#[derive(Clone, Default)]
pub(super) struct Locals<'a> {
    /// The earliest first.
    bindings: Vec<Binding<'a>>,
    /// Where each name is among those, in the same order.
    places: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Locals<'a> {
    pub fn all(&self) -> &[Binding<'a>] {
        &self.bindings
    }

    pub fn push(&mut self, binding: Binding<'a>) {
        self.places.entry(binding.name).or_default().push(self.bindings.len());
        self.bindings.push(binding);
    }

    /// Keeps only the earliest so many.
    pub fn truncate(&mut self, count: usize) {
        for binding in self.bindings.drain(count..) {
            self.places.entry(binding.name).or_default().pop();
        }
    }

    pub fn first(&self, name: &str) -> Option<&Binding<'a>> {
        Some(&self.bindings[*self.places.get(name)?.first()?])
    }

    /// The one that the name means, unless that is among the earliest `skipped`.
    pub fn latest(&self, name: &str, skipped: usize) -> Option<&Binding<'a>> {
        self.places.get(name)?.last().filter(|&&place| place >= skipped).map(|&place| &self.bindings[place])
    }

    pub fn latest_mut(&mut self, name: &str) -> Option<&mut Binding<'a>> {
        Some(&mut self.bindings[*self.places.get(name)?.last()?])
    }
}
