//! Removes loads whose values are not used, which Cranelift leaves in.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Function, Inst, Value};

pub(crate) fn drop_unused(function: &mut Function) {
    let Function { stencil, .. } = function;
    let (graph, layout) = (&stencil.dfg, &mut stencil.layout);
    let all: Vec<Inst> = layout.blocks().flat_map(|block| layout.block_insts(block)).collect();
    let operands = |inst: Inst| graph.inst_values(inst).map(|value| graph.resolve_aliases(value));
    let mut uses = SecondaryMap::<Value, u32>::new();
    all.iter().flat_map(|&inst| operands(inst)).for_each(|value| uses[value] += 1);
    for &inst in all.iter().rev() {
        let opcode = graph.insts[inst].opcode();
        let has_effect = opcode.is_call()
            || opcode.is_terminator()
            || opcode.can_store()
            || opcode.can_trap()
            || opcode.other_side_effects();
        if !has_effect && graph.inst_results(inst).iter().all(|&result| uses[result] == 0) {
            operands(inst).for_each(|value| uses[value] -= 1);
            layout.remove_inst(inst);
        }
    }
}
