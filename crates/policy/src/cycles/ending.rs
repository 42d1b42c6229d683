//! Which policies surely end. This only asks what is possible, so no rounding comes into it.
//!
//! The methods are those of de Alfaro ("Formal Verification of Probabilistic Systems", 1997).

use std::collections::VecDeque;

use minmaxer_odds::chain::{Budget, Unsolved};
use minmaxer_odds::components::Components;

use super::{Floor, OUTSIDE, Play, Role, Term};
use crate::table::NONE;
use crate::worth::Worth;

/// Whether play may get out by a link.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Yes,
    IfNeeded,
    No,
}

impl Use {
    fn when(condition: bool) -> Use {
        if condition { Use::Yes } else { Use::No }
    }
}

impl Play<'_> {
    pub(super) fn some_policy_stalls(&self) -> bool {
        self.ways_out(|role| role != Role::Luck, |_| Use::Yes).contains(&NONE)
    }

    /// Settles the nodes from which this side cannot make play end, and picks options that do from all others.
    pub(super) fn bar_endless(
        &mut self,
        terms: &mut [Term],
        floor: Floor<'_>,
        budget: &mut Budget<'_>,
    ) -> Result<(), Unsolved> {
        let web = self.web;
        let is_barred = |&link: &u32| terms[0].earned[link as usize].mean == f64::NEG_INFINITY;
        let mut barred: Vec<u32> = web.all_links().filter(is_barred).collect();
        while self.may_stall || !barred.is_empty() {
            budget.spend(web.work())?;
            let mut usable = std::mem::take(&mut self.usable);
            for node in self.remove(&mut usable, barred, |role| role != Role::Own) {
                self.settled[node as usize] = true;
                terms.iter_mut().for_each(|term| term.values[node as usize] = Worth::NO_END);
            }
            self.usable = usable;
            let ways = self.ways_out(|role| role == Role::Other, |link| Use::when(self.usable[link as usize]));
            let stuck: Vec<u32> = web.nodes().filter(|&node| ways[node as usize] == NONE).collect();
            for (pick, &way) in self.picks.iter_mut().zip(&ways).filter(|pair| *pair.1 < web.all_links().end) {
                *pick = way;
            }
            self.stalls.extend(&stuck);
            barred = Vec::new();
            for node in stuck {
                let Some(floor) = floor else {
                    barred.extend(web.links_of(node));
                    continue;
                };
                self.settled[node as usize] = true;
                (0..terms.len()).for_each(|term| terms[term].values[node as usize] = floor(node, term));
            }
            if barred.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// The nodes from which the other side, or this side's picks alone, can keep play from ever leaving.
    pub(super) fn trapped(&self) -> Vec<u32> {
        let ways = self.ways_out(|role| role == Role::Other, |link| Use::when(!self.is_passed_over(link)));
        self.web.nodes().filter(|&node| ways[node as usize] == NONE).collect()
    }

    /// Changes picks to options that will do instead, where play would not end otherwise. Returns whether that was
    /// enough.
    pub(super) fn mend_picks(&mut self, will_do: impl Fn(&Self, u32) -> bool) -> bool {
        let by = |link| match self.is_passed_over(link) {
            false => Use::Yes,
            true if will_do(self, link) => Use::IfNeeded,
            true => Use::No,
        };
        let ways = self.ways_out(|role| role == Role::Other, by);
        for (node, &way) in ways.iter().enumerate().filter(|entry| *entry.1 < self.web.all_links().end) {
            if self.roles[node] == Role::Own {
                self.picks[node] = way;
            }
        }
        !ways.contains(&NONE)
    }

    /// Those of these links that play can take again and again without risk of leaving them.
    pub(super) fn lasting(&self, mut links: Vec<bool>, budget: &mut Budget<'_>) -> Result<Vec<bool>, Unsolved> {
        let web = self.web;
        loop {
            budget.spend(web.work())?;
            let target = |link: u32| if links[link as usize] { web.target(link) } else { OUTSIDE };
            let targets: Vec<u32> = web.all_links().map(target).collect();
            let of_node = |node: usize| {
                let links = web.links_of(node as u32);
                &targets[links.start as usize..links.end as usize]
            };
            let parts = Components::find(web.len(), of_node, budget.stop).ok_or(Unsolved::Stopped)?;
            let leaves = |&link: &u32| links[link as usize] && parts.of(web.source(link)) != parts.of(web.target(link));
            let leaving: Vec<u32> = web.all_links().filter(leaves).collect();
            if leaving.is_empty() {
                return Ok(links);
            }
            self.remove(&mut links, leaving, |role| role == Role::Luck);
        }
    }

    /// Settles every node that can come to one of these links, which lead to gains without limit.
    pub(super) fn lift_limit(&mut self, term: &mut Term, links: Vec<u32>) {
        if !links.is_empty() {
            let mut open: Vec<bool> = self.web.all_links().map(|link| self.is_open(link)).collect();
            for node in self.remove(&mut open, links, |_| true) {
                (self.settled[node as usize], term.values[node as usize]) = (true, Worth::NO_LIMIT);
            }
        }
    }

    /// Records a way round over `lasting` links, through the one of `among` that gains the most.
    pub(super) fn note_round(&mut self, term: &Term, number: usize, lasting: &[bool], among: &[u32]) {
        let gain = |link: &u32| term.earned[*link as usize].mean;
        let Some(&first) = among.iter().max_by(|a, b| gain(a).total_cmp(&gain(b))) else { return };
        let (web, mut onwards) = (self.web, vec![NONE; self.web.len()]);
        let mut queue = VecDeque::from([web.source(first)]);
        onwards[web.source(first) as usize] = first;
        while let Some(node) = queue.pop_front() {
            for &link in web.arrivals(node).iter().filter(|&&link| lasting[link as usize]) {
                if onwards[web.source(link) as usize] == NONE {
                    onwards[web.source(link) as usize] = link;
                    queue.push_back(web.source(link));
                }
            }
        }
        let next = |&link: &u32| Some(onwards[web.target(link) as usize]).filter(|&next| next != first);
        self.rounds.push((number, std::iter::successors(Some(first), next).collect()));
    }

    pub(super) fn is_passed_over(&self, link: u32) -> bool {
        self.roles[self.web.source(link) as usize] == Role::Own && !self.is_picked(link)
    }

    /// For each node, a link by which play has a chance to come nearer to leaving, or `NONE`. Settled nodes count as
    /// having left, and get a number that is no link. Where all links are needed, each of them must come nearer.
    fn ways_out(&self, needs_all: impl Fn(Role) -> bool, by: impl Fn(u32) -> Use) -> Vec<u32> {
        let web = self.web;
        let mut ways: Vec<u32> = self.settled.iter().map(|&settled| NONE - u32::from(settled)).collect();
        let needed = |node: u32| if needs_all(self.roles[node as usize]) { web.links_of(node).len() } else { 1 };
        let mut waiting: Vec<u32> = web.nodes().map(|node| needed(node) as u32).collect();
        let has_left = |&link: &u32| self.settled.get(web.target(link) as usize).is_none_or(|&settled| settled);
        let mut queue: VecDeque<u32> = web.all_links().filter(has_left).collect();
        let mut reserve = VecDeque::new();
        loop {
            let link = match queue.pop_front().map(|link| (link, by(link))) {
                Some((link, Use::Yes)) => link,
                Some((link, how)) => {
                    reserve.extend((how == Use::IfNeeded).then_some(link));
                    continue;
                }
                None => match reserve.pop_front() {
                    Some(link) => link,
                    None => return ways,
                },
            };
            let node = web.source(link);
            if ways[node as usize] == NONE {
                waiting[node as usize] -= 1;
                if waiting[node as usize] == 0 {
                    ways[node as usize] = link;
                    queue.extend(web.arrivals(node));
                }
            }
        }
    }

    /// Takes links out. A node goes when it loses its last link, or any if it needs all, and then so do the links
    /// that lead to it. Returns the nodes that went.
    fn remove(&self, kept: &mut [bool], mut going: Vec<u32>, needs_all: impl Fn(Role) -> bool) -> Vec<u32> {
        let (web, mut gone) = (self.web, Vec::new());
        let count = |node| web.links_of(node).filter(|&link| kept[link as usize]).count() as u32;
        let mut left: Vec<u32> = web.nodes().map(count).collect();
        while let Some(link) = going.pop() {
            if std::mem::replace(&mut kept[link as usize], false) {
                let node = web.source(link);
                left[node as usize] -= 1;
                if left[node as usize] == 0 || needs_all(self.roles[node as usize]) {
                    web.links_of(node).for_each(|link| kept[link as usize] = false);
                    going.extend(web.arrivals(node));
                    gone.push(node);
                }
            }
        }
        gone
    }
}
