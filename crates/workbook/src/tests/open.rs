//! With the decisions open, a formula's program gives at every point what the formula gives with that point put in.

use minmaxer_answers::Aim;
use minmaxer_game::Branch;
use minmaxer_ir::{Event, Halt, Machine, Program, Shortcuts, SiteKind, Stepping, Stmt};

use super::{read, workbook, worked_out};
use crate::{Change, Problem, Request};

/// G1 is whole, from -2 to 7. G2 is real, from -3 to 6. G3 to G5 change their type with them.
const FORMULAS: &str = r#"
=G1*G2-G1/4+G2^2+G1^3
=G2/G1+1/(G2-2)
=G2^G1
=IFERROR(G1*1E308,7)-IFERROR(G1*1E308,0)+ISERROR(G2*4E307+1E308)*10+COUNT(G1/1E-308)*100
=IFERROR(MIN(1,(G1*3E76)^4),50)+IFERROR(1/(SUM(G1*2E307,G2*2E307)+1),9)+ISERROR(1E300/G1*1E8*2)*100
=MIN(G1*5E307,1)+IF(PRODUCT(G1,G2,1E307)>5,2,0)
=ISERROR(20^(G1*G1*8)*1E200)+ISERROR(EXP(G1*100)*1E100)*2
=G1^G2+2^G2
=SQRT(G2)+LN(G1)+EXP(G2)+SIN(G1)+ATAN(G2)
=ASIN(G2/4)+NORMSDIST(G2)+LOG(G2,G1)
=INT(G2*0.7)+INT(G1/3)*10+ROUNDUP(G1/3,0)*100+ROUND(G2/3,1)+TRUNC(G1/2)
=ROUND(G2,G1)+MROUND(G2,G1)
=CEILING(G2,G1)+FLOOR(G1,2)+EVEN(G2)
=MOD(G1,3)+MOD(G2,2)*10+QUOTIENT(G1,2)+MOD(7,G1)+ISODD(G1)
=INDEX(B1:B5,MOD(G1,5)+1)
=(G2*0.1=0.3)+(G2<G1)*2+(G2>=1.5)*4+(G1<>G2)*8+SIGN(G2)*16+(G1=2.5)
=IF(G1>2,G2,IF(G2,1/G1,"3"))
=IF(AND(G1>0,OR(G2>1,G1=3),NOT(G2=4)),1,_xlfn.XOR(G1,G2))+0
=_xlfn.IFS(G1<0,1,G2>2,G2,G1=3,9)
=CHOOSE(G1,10,G2,"x",40)+_xlfn.SWITCH(G1,1,5,2,6,7)
=IFERROR(G4,-1)+ISERROR(G4)+ISNA(G4)*2+ISTEXT(G3)*4+N(G3)
=SUM(G1:G3,G5)+COUNT(G1:G5)*100+COUNTA(G3)
=SUM(G1:G4)
=AVERAGE(G3,G5)
=MAX(G3,G5)+MIN(G1:G3)*10+PRODUCT(G3,G5)
=LARGE(G1:G3,3)+SMALL(G1:G3,2)*10
=LARGE(D1:D5,G1)+RANK(G2,G1:G3)
=MEDIAN(G1:G3,G5,2)+PERCENTILE(G1:G3,0.3)
=STDEV(G1:G3)+VARP(G1:G2,A1:A2)+AVEDEV(G1:G3)+SUMSQ(G1:G3)
=CORREL(G1:G3,A1:A3)+SUMXMY2(G1:G3,A1:A3)
=SUMIF(A1:A5,">"&G2,B1:B5)+SUMIF(A1:A5,G1,D1:D5)+COUNTIF(G1:G5,">1")*1000
=COUNTIF(C1:C5,G5)+SUMIFS(G1:G3,A1:A3,"<>"&G1)+COUNTIF(G3,"low")+COUNTIF(A1:A5,">="&G1&"")
=AVERAGEIF(A1:A5,"<"&G1,B1:B5)+_xlfn.MAXIFS(D1:D5,A1:A5,"<"&G2)
=INDEX(A1:B5,G1,G2)
=INDEX(E1:E5,G1)+0
=INDEX(G1:G5,G2)+0
=SUM(INDEX(A1:B5,G1,0))+SUM(A1:INDEX(A1:A5,G1))
=MATCH(G2,A1:A5)+MATCH(G1,D1:D5,0)*10
=MATCH(G2,D1:D5)+MATCH(3,G1:G3,1)*10
=IFERROR(MATCH(G2,G1:G5),0)+IFERROR(MATCH(G2,G1:G5,-1),0)*10+IFERROR(MATCH("m",G1:G5),0)*100
=IFERROR(MATCH(G5,E1:E5),0)+IFERROR(MATCH(G3,G1:G5),0)*10+IFERROR(_xlfn.XMATCH(G5,G1:G4,1),0)*100
{=IFERROR(MATCH(G2*5,IF(MOD(ROW(A1:A21)*G1,5)<2,"",ROW(A1:A21))),0)}
=VLOOKUP(G5,C1:D5,2,FALSE)
=VLOOKUP(G2,A1:D5,G1)+0
=_xlfn.XLOOKUP(G2,D1:D5,B1:B5,-7,-1)+_xlfn.XLOOKUP(G1,A1:A5,B1:B5,G2)
=OFFSET(B3,G1,0)+SUM(OFFSET(A1,0,0,G1))
=INDIRECT("B"&G1)+LEN(G5&G1)
=SUMPRODUCT((A1:A5>G1)*B1:B5*G2)+SUMPRODUCT(G1:G3,A1:A3)
{=SUM(IF(A1:A5>G2,B1:B5,G1))+MMULT(TRANSPOSE(G1:G2),G1:G2)}
{=SUM(MMULT(TRANSPOSE(G1:G3),A1:B3))}
=SUBTOTAL(9,G1:G3)+_xlfn.AGGREGATE(4,6,G1:G4)+_xlfn.AGGREGATE(15,6,G1:G4,2)+MAXA(G3:G5)
=ATAN2(G1,G2)+TANH(G2)+ODD(G2)+NORMSINV(G2/5)+POISSON(G1,G2,TRUE)
=MODE(G1:G3,A1:A3)+INDIRECT(ADDRESS(G1,2))
=NPV(G2/3,G1:G3)+PMT(G2/10,5,100)+FACT(G1)+BINOMDIST(G1,5,G2/6,TRUE)
"#;

/// `None` at a dead end.
fn score(program: &Program, whole: i64, real: f64) -> Option<f64> {
    let mut machine = Machine::new(program);
    loop {
        match machine.run().unwrap() {
            Halt::Pause(pause) => {
                let SiteKind::Choice { decision, .. } = &program.sites[pause.site.0 as usize].kind else {
                    panic!("it rolls")
                };
                machine.take(pause, if decision.text == "G1" { Branch(whole) } else { Branch::from_real(real) });
            }
            Halt::Event(event) if let Event::Terms(terms) = &program.events[event.0 as usize] => {
                return machine.value(&terms[0]).number();
            }
            Halt::Event(_) => {}
            Halt::DeadEnd(_) | Halt::End => return None,
        }
    }
}

#[test]
fn a_program_agrees_with_its_formula_at_every_point() {
    for formula in FORMULAS.trim().lines() {
        let varying = [
            ("G3", r#"=IF(G1>1,G2*2,"low")"#),
            ("G4", "=IF(G1=4,NA(),6/G1)"),
            ("G5", "=IF(G2>4,G1,INDEX(C1:C5,MOD(G1,5)+1))"),
        ];
        let mut book = workbook(&[&varying[..], &[("J9", formula)]].concat());
        for (name, meaning) in
            [("adj", "$G$1:$G$2"), ("typ", "1"), ("neg", "2"), ("num", "1"), ("lhs1", "$G$1"), ("rel1", "4")]
        {
            book.define_name(format!("Sheet1!solver_{name}"), &format!("={meaning}")).unwrap();
        }
        let book = read(book);
        let requirements = ["G1>=-2", "G1<=7", "G2>=-3", "G2<=6"].map(String::from).to_vec();
        let request = Request { objective: Some((Aim::Maximize, "J9".into())), requirements, ..Request::default() };
        let program = Problem::new(&book, &request).and_then(|problem| problem.compile("")).expect(formula).program;
        Stepping::new(&program, &Shortcuts::default()).expect(formula);
        let mut numbers = 0;
        for (whole, real) in (-2..=7).flat_map(|whole| (-6..=12).map(move |halves| (whole, f64::from(halves) / 2.0))) {
            let wanted = worked_out(&book, "J9", &[("G1", whole as f64), ("G2", real)]);
            let wanted = wanted.known_number().or_else(|| wanted.to_string().parse().ok());
            assert_eq!(score(&program, whole, real), wanted, "{formula} at {whole} and {real}");
            numbers += usize::from(wanted.is_some());
        }
        assert!(numbers >= 10, "{formula} is hardly ever a number");
    }
}

/// The decisions are `G1` and `G2`, from 0 to 5.
fn program_for(cells: &[(String, String)], objective: &str) -> Program {
    let changes = vec![Change { cells: "G1:G2".into(), low: 0.0, high: 5.0 }];
    let request = Request { objective: Some((Aim::Maximize, objective.into())), changes, ..Request::default() };
    Problem::new(&read(workbook(cells)), &request).unwrap().compile("").unwrap().program
}

#[test]
fn an_array_formula_that_may_come_to_an_empty_cell_is_a_key_of_0() {
    let mut cells = vec![("H1".to_string(), r#"{=IF(G2>2,Z1,"x")}"#.to_string())];
    cells.extend((2..=40).map(|row| (format!("H{row}"), row.to_string())));
    cells.extend((1..=40).map(|row| (format!("I{row}"), "=IFERROR(MATCH(0.5,H$1:H$40),0)".to_string())));
    let program = program_for(&cells, "SUM(I1:I40)");
    assert_eq!([1.0, 3.0].map(|real| score(&program, 0, real)), [Some(0.0), Some(40.0)]);
}

#[test]
fn a_sorted_search_passes_over_a_key_that_a_decision_makes_a_text() {
    let key = |row: u32| if row == 20 { r#"=IF(G2>2,"",20)"#.to_string() } else { row.to_string() };
    let mut cells: Vec<_> = (1..=40).map(|row| (format!("H{row}"), key(row))).collect();
    cells.extend((1..=40).map(|row| (format!("I{row}"), format!("=MATCH({row},H$1:H$40)"))));
    let program = program_for(&cells, "SUM(I1:I40)");
    assert_eq!([1.0, 3.0].map(|real| score(&program, 0, real)), [Some(820.0), Some(819.0)]);
}

#[test]
fn a_long_column_whose_terms_cancel_is_not_tested_for_overflow() {
    let rules = ["=H#-0.9*H#+G2", "=H#+(G2-H#)/2", "=0.8*H#-0.6*I#+G2"];
    for rule in rules {
        let row = |row: u32| {
            [("H", rule), ("I", "=0.6*H#+0.7*I#")]
                .map(|(column, rule)| (format!("{column}{}", row + 1), rule.replace('#', &row.to_string())))
        };
        let program = program_for(&(1..3_000).flat_map(row).collect::<Vec<_>>(), "H3000");
        assert!(!program.body.iter().any(|stmt| matches!(stmt, Stmt::Select { .. })), "{rule}");
    }
}

#[test]
fn a_long_column_that_does_grow_overflows() {
    // H1 is G2, and each row doubles it.
    let row = |row: u32| (format!("H{}", row + 1), format!("=3*H{row}-H{row}"));
    let cells: Vec<_> = (1..1_024).map(row).chain([("H1".into(), "=G2".into())]).collect();
    let program = program_for(&cells, "IFERROR(H1024/2^1023,-1)");
    assert_eq!([0.0, 1.0, 2.0].map(|real| score(&program, 0, real)), [Some(0.0), Some(1.0), Some(-1.0)]);
}

#[test]
fn turns_that_are_laid_out_backwards_are_still_decided_in_order() {
    let turn = |row: u32| [(format!("H{row}"), format!("=MOD(H{}*3+G{row},7)", row + 1))];
    let book = read(workbook(&(1..=30).flat_map(turn).collect::<Vec<_>>()));
    let changes = vec![Change { cells: "G1:G30".into(), low: 0.0, high: 2.0 }];
    let request =
        Request { objective: Some((Aim::Maximize, "H1".into())), changes, is_whole: true, ..Request::default() };
    let compiled = Problem::new(&book, &request).unwrap().compile("").unwrap();
    assert!(compiled.search.in_turns.is_some());
    assert_eq!(Stepping::new(&compiled.program, &Shortcuts::default()).unwrap().layout().size, 8);
}
