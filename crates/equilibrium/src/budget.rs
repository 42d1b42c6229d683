//! Counts work, and says when to leave off.

use std::sync::atomic::{AtomicBool, Ordering};

use minmaxer_solve::{Effort, Limit, Obstacle, Progress, Settings, Watch};

/// Why a piece of work did not finish.
#[derive(Debug)]
pub enum Halt {
    /// Its turn is over, and it may go on later.
    Turn,
    Limit(Limit),
    Obstacle(Obstacle),
}

impl From<Obstacle> for Halt {
    fn from(obstacle: Obstacle) -> Self {
        Halt::Obstacle(obstacle)
    }
}

const STEPS_BETWEEN_REPORTS: u64 = 1 << 18;

pub struct Budget<'a> {
    pub settings: &'a Settings,
    watch: Watch<'a>,
    pub effort: Effort,
    pub depth: usize,
    turn_ends: u64,
    next_report: u64,
}

impl<'a> Budget<'a> {
    pub fn new(settings: &'a Settings, watch: Watch<'a>) -> Self {
        Budget { settings, watch, effort: Effort::default(), depth: 0, turn_ends: u64::MAX, next_report: 0 }
    }

    pub fn stop(&self) -> &'a AtomicBool {
        self.watch.stop
    }

    pub fn has_limit(&self) -> bool {
        self.settings.has_deadline || self.settings.work.is_some()
    }

    pub fn left(&self) -> u64 {
        self.settings.work.map_or(u64::MAX, |work| work.saturating_sub(self.effort.steps))
    }

    /// Runs another solver within what is left, the turn aside. Its steps are for the caller to count.
    pub fn lend<T>(&self, memory: usize, solve: impl FnOnce(&Settings, Watch<'_>) -> T) -> T {
        let work = self.settings.work.map(|_| self.left());
        let settings = Settings { work, memory, anytime: false, starts: Vec::new(), ..*self.settings };
        solve(&settings, Watch { report: &|_| {}, ..self.watch })
    }

    pub fn begin_turn(&mut self, steps: u64) {
        self.turn_ends = self.effort.steps.saturating_add(steps);
    }

    /// Counts steps that are about to be taken. Other work is counted as the steps that would take about as long.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.poll()?;
        if steps as u64 > self.left() {
            return Err(Halt::Limit(Limit::Work));
        }
        if self.effort.steps >= self.turn_ends {
            return Err(Halt::Turn);
        }
        self.effort.steps += steps as u64;
        if self.effort.steps >= self.next_report {
            self.next_report = self.effort.steps + STEPS_BETWEEN_REPORTS;
            (self.watch.report)(&Progress { effort: self.effort, depth: self.depth, best: None });
        }
        Ok(())
    }

    #[inline]
    pub fn poll(&self) -> Result<(), Halt> {
        if self.watch.stop.load(Ordering::Relaxed) { Err(Halt::Limit(Limit::Stopped)) } else { Ok(()) }
    }
}
