//! From the graph to a program: a choice for each decision cell, straight-line code, and a `require` for each constraint.

mod apart;
mod lowering;
mod schedule;

use std::collections::BTreeSet;

use minmaxer_allocation::{Hints, NO_END};
use minmaxer_answers::Aim;
use minmaxer_diagnostics::{FileId, Sources, Span};
use minmaxer_game::{Branch, Site};
use minmaxer_ir::{
    Complaint, ComplaintId, Event, EventId, Goal, Kind, Operand, PauseStmt, Phrase, Range, Shown, SiteInfo, SiteKind,
    Stmt, Type,
};

use self::lowering::Lowering;
use self::schedule::Schedule;
use crate::constraints::{Row, Term};
use crate::decisions::Decision;
use crate::graph::{Bounds, Graph, Node, Number, ONE, Operation};
use crate::problem::{Compiled, Problem, Search};

/// The search through positions tries every option of a choice, and copies all that is carried along.
const MOST_OPTIONS_IN_TURNS: f64 = 1_000.0;
const MOST_CARRIED_IN_TURNS: usize = 60;
/// Cells that all differ. A round trip through so many takes about 100 million steps, and each one more doubles that.
const MOST_APART_IN_TURNS: usize = 17;

pub(crate) fn compiled(
    problem: &Problem<'_>,
    name: &str,
    graph: &Graph,
    objective: Option<&Term>,
    rows: &[Row],
) -> Compiled {
    let Problem { book, settings, decisions, .. } = problem;
    let (mut text, mut lowering) = (String::new(), Lowering::new(graph));
    let mut line = |words: &str| {
        text.extend([&words.replace(['\n', '\r'], " "), "\n"]);
        Span::new(FileId(0), text.len() - words.len() - 1..text.len() - 1)
    };
    let mut tests: Vec<(Number, ComplaintId)> = Vec::new();
    let mut complain = |span, message: String| {
        lowering.program.complaints.push(complaint(span, message));
        ComplaintId(lowering.program.complaints.len() as u32 - 1)
    };
    let spans: Vec<Span> = rows.iter().map(|row| line(&row.text)).collect();
    for (row, &span) in rows.iter().zip(&spans) {
        tests.push((row.holds, complain(span, format!("the constraint {} does not hold", row.text))));
    }
    let mut seen = BTreeSet::new();
    let sides =
        rows.iter().map(|row| (row.is_sound, &row.text)).chain(objective.map(|term| (term.is_sound, &term.text)));
    for (is_sound, subject) in sides.filter(|(is_sound, _)| *is_sound != ONE) {
        let complaint =
            complain(line(&format!("no error value in {subject}")), format!("there is an error value in {subject}"));
        tests.extend(parts(graph, is_sound, &mut seen).into_iter().map(|part| (part, complaint)));
    }
    tests.retain(|(test, _)| *test != ONE);

    let score = objective.filter(|_| matches!(settings.aim, Aim::Maximize | Aim::Minimize)).map(|term| term.number);
    let schedule = Schedule::best(graph, decisions, tests.iter().map(|(test, _)| *test), score);
    tests.sort_by_key(|(test, _)| schedule.stage(*test));
    let mut tests = tests.into_iter().peekable();
    for (stage, nodes) in schedule.stages.iter().enumerate() {
        if let Some(&index) = stage.checked_sub(1).map(|place| &schedule.order[place]) {
            let Decision { cell, block, .. } = decisions[index];
            let (cell, block) = (book.address(cell, settings.sheet), book.address(block, settings.sheet));
            choose(&mut lowering, index, line(&format!("change {cell}")), cell, block);
        }
        // A play that breaks a constraint ends before any more is worked out.
        while let Some((test, complaint)) = tests.next_if(|(test, _)| schedule.stage(*test) == stage) {
            let test = lowering.operand(test, Kind::Whole);
            lowering.program.body.push(Stmt::If { test, yes: Vec::new(), no: vec![Stmt::DeadEnd(complaint)] });
        }
        nodes.iter().for_each(|&node| lowering.work_out(node));
    }
    if let Some(score) = score {
        finish(&mut lowering, score, settings.aim == Aim::Minimize);
    }

    let mut places = vec![0; decisions.len()];
    schedule.order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
    let all_different: Vec<Vec<usize>> =
        problem.all_different.iter().map(|group| group.iter().map(|&index| places[index]).collect()).collect();
    let branches = |start: Vec<f64>| {
        let branch = |&index: &usize| match decisions[index].bounds.is_whole {
            true => Branch(start[index] as i64),
            false => Branch::from_real(start[index]),
        };
        schedule.order.iter().map(branch).collect()
    };
    let other_start = problem.other_start.clone().map(|point| problem.nearest(point));
    let mut starts = Vec::from_iter(other_start.into_iter().chain([problem.start()]));
    if starts.len() > 1 {
        let score = |start: &Vec<f64>| problem.judged(start).map_or(f64::NEG_INFINITY, |(score, _)| score);
        starts.sort_by(|one, other| score(one).total_cmp(&score(other)));
    }
    let starts = starts.into_iter().map(branches).collect();
    let is_narrow =
        |Decision { bounds, .. }: &Decision| bounds.is_whole && bounds.high - bounds.low <= MOST_OPTIONS_IN_TURNS;
    let is_in_turns = all_different.iter().map(Vec::len).sum::<usize>() <= MOST_APART_IN_TURNS
        && decisions.iter().all(is_narrow)
        && schedule.most_carried <= MOST_CARRIED_IN_TURNS
        && !is_linear(graph, score.into_iter().chain(rows.iter().flat_map(|row| [row.amount, row.limit])));
    let in_turns =
        is_in_turns.then(|| apart::kept_apart(lowering.program.clone(), &all_different, line("all different")));
    let mut sources = Sources::default();
    sources.add(format!("{name} [{}]", book.sheets[settings.sheet as usize]), text);
    let hints = Hints { has_open_ranges: true, all_different, infinity: None };
    Compiled { program: lowering.program, sources, search: Search { hints, starts, in_turns }, warnings: Vec::new() }
}

fn complaint(span: Span, text: String) -> Complaint {
    Complaint { span, message: Phrase { text, values: Vec::new() }, note: None, hint: None }
}

/// The truths that make up an "and", so that each can be required as soon as it is known. None is given twice.
fn parts(graph: &Graph, truth: Number, seen: &mut BTreeSet<Option<usize>>) -> Vec<Number> {
    let (mut waiting, mut parts) = (vec![truth], Vec::new());
    while let Some(truth) = waiting.pop() {
        match graph.made_by(Operation::Both, truth) {
            _ if !seen.insert(truth.node()) => {}
            Some([a, b, _]) => waiting.extend([b, a]),
            None => parts.push(truth),
        }
    }
    parts
}

fn is_linear(graph: &Graph, numbers: impl IntoIterator<Item = Number>) -> bool {
    let mut linear: Vec<bool> = Vec::with_capacity(graph.nodes.len());
    for &Node { operation, operands: [a, b, _], .. } in &graph.nodes {
        let is_kept = match operation {
            Operation::Decision(_) | Operation::Add | Operation::Subtract | Operation::Not => true,
            Operation::Multiply => a.known().is_some() || b.known().is_some(),
            Operation::Divide => b.known().is_some(),
            _ => false,
        };
        linear.push(is_kept && [a, b].iter().filter_map(|operand| operand.node()).all(|node| linear[node]));
    }
    numbers.into_iter().filter_map(Number::node).all(|node| linear[node])
}

/// The cells of one `block` count as one decision that is made many times, as in the turns of a game.
fn choose(lowering: &mut Lowering<'_>, index: usize, span: Span, cell: String, block: String) {
    let Bounds { low, high, is_whole } = lowering.graph.nodes[index].bounds;
    let (first, last) = ((low as i64).max(-NO_END), (high as i64).min(NO_END));
    let (kind, offer) = match is_whole {
        true => (Kind::Whole, Stmt::OfferSpan { first: first.into(), count: (last - first + 1).into() }),
        false => (Kind::Real, Stmt::OfferInterval { low: low.into(), high: high.into() }),
    };
    let program = &mut lowering.program;
    let into = program.add_slot(kind, None, Range::ANY);
    let (decision, no_option) =
        (Phrase { text: cell, values: Vec::new() }, Box::new(complaint(span, "it has no value".into())));
    let site = Site(program.sites.len() as u32);
    program.sites.push(SiteInfo {
        span,
        kind: SiteKind::Choice {
            name: block,
            decision,
            unit: None,
            among: None,
            no_option,
            is_secret: false,
            scope: Vec::new(),
        },
    });
    program.body.push(Stmt::Pause(Box::new(PauseStmt { site, player: Operand::ONE, offers: vec![offer], into })));
    tell(lowering, Event::Taken(shown(into.into(), kind)));
    lowering.decided(index, into);
}

fn finish(lowering: &mut Lowering<'_>, score: Number, minimize: bool) {
    let kind = if lowering.graph.bounds(score).fits_whole() { Kind::Whole } else { Kind::Real };
    let value = lowering.operand(score, kind);
    lowering.program.goal = Goal { minimize, is_each: false, terms: vec![kind] };
    lowering.program.body.push(Stmt::Score { term: 0, value });
    tell(lowering, Event::Terms(vec![shown(value, kind)]));
}

fn shown(operand: Operand, kind: Kind) -> Shown {
    Shown::Scalar(operand, if kind == Kind::Whole { Type::Whole } else { Type::Real })
}

fn tell(lowering: &mut Lowering<'_>, event: Event) {
    lowering.program.body.push(Stmt::Emit(EventId(lowering.program.events.len() as u32)));
    lowering.program.events.push(event);
}
