// Gives each evaluator its shape: the invariant instructions on scalars, then one loop on vectors.
//
// The loop reads an invariant from memory and broadcasts it there, which is one load or part of an
// instruction. Broadcasting before the loop is slower, since programs have far more invariants
// than a processor has registers, and each would be spilled as a whole vector.
#include "compiler/jit/translate.h"

#include "compiler/jit/operations.h"

#include <stdio.h>
#include <stdlib.h>

// Of a VfrNativeEvaluator.
enum { UNIFORMS, SETTINGS, INPUTS, OUTPUTS, COUNT, PARAMETER_COUNT };

// The forms that one instruction's value takes.
typedef struct {
    LLVMValueRef scalar, address; // of an invariant
    LLVMValueRef vector;
    bool read_by_loop;
    uint32_t reader; // that waits for it, in a walk from the outputs
} Value;

typedef struct {
    LLVMContextRef context;
    JitEmitter before, loop; // each adds to its own block
    LLVMTypeRef size_type;
    LLVMValueRef function, first_lane;
    const VfrProgram *program;
    Value *values;
} Translation;

JitSymbol jit_symbol(const char *prefix, VfrEvaluator evaluator) {
    JitSymbol symbol;
    snprintf(symbol.text, sizeof symbol.text, "vfr_%.40s_%s", prefix, vfr_signatures[evaluator].name);
    return symbol;
}

static LLVMValueRef size_constant(const Translation *t, uint32_t size) {
    return LLVMConstInt(t->size_type, size, false);
}

static LLVMValueRef parameter_element(const Translation *t, unsigned parameter, LLVMTypeRef type,
                                      uint32_t index) {
    LLVMValueRef offset = size_constant(t, index);
    return LLVMBuildInBoundsGEP2(t->before.builder, type, LLVMGetParam(t->function, parameter), &offset, 1,
                                 "");
}

// Where this turn of the loop is in one of the input or output arrays.
static LLVMValueRef lanes_address(Translation *t, unsigned parameter, uint32_t index, VfrType type) {
    LLVMTypeRef pointer = LLVMPointerTypeInContext(t->context, 0);
    LLVMValueRef array =
        LLVMBuildLoad2(t->before.builder, pointer, parameter_element(t, parameter, pointer, index), "");
    return LLVMBuildInBoundsGEP2(t->loop.builder, jit_type(&t->before, type), array, &t->first_lane, 1, "");
}

// LLVM would otherwise assume the alignment of the whole vector.
static LLVMValueRef aligned_as_one_lane(LLVMValueRef access, VfrType type) {
    LLVMSetAlignment(access, type == VFR_WIDE || type == VFR_WORD ? 8 : 4);
    return access;
}

// In memory a bool is an int with all bits equal.
static VfrType stored_type(VfrType type) {
    return type == VFR_BOOL ? VFR_INT : type;
}

static LLVMValueRef load_invariant(const Translation *t, const JitEmitter *emitter, uint32_t index) {
    LLVMBuilderRef builder = emitter->builder;
    VfrType type = t->program->code[index].type;
    LLVMValueRef value =
        LLVMBuildLoad2(builder, jit_type(&t->before, stored_type(type)), t->values[index].address, "");
    if (emitter->lanes > 1) {
        LLVMValueRef zero = LLVMConstNull(jit_type(emitter, stored_type(type)));
        value = LLVMBuildInsertElement(builder, zero, value, size_constant(t, 0), "");
        value = LLVMBuildShuffleVector(builder, value, zero, LLVMConstNull(jit_type(emitter, VFR_INT)), "");
    }
    if (type != VFR_BOOL) return value;
    return LLVMBuildICmp(builder, LLVMIntSLT, value, LLVMConstNull(LLVMTypeOf(value)), "");
}

static void store_invariant(Translation *t, uint32_t index) {
    LLVMBuilderRef builder = t->before.builder;
    Value *value = &t->values[index];
    LLVMTypeRef type = jit_type(&t->before, stored_type(t->program->code[index].type));
    value->address = LLVMBuildAlloca(builder, type, "");
    LLVMBuildStore(builder, LLVMBuildSExtOrBitCast(builder, value->scalar, type, ""), value->address);
}

// Leaves and broadcasts are built at their first use, which keeps them out of registers until then.
static LLVMValueRef value_of(Translation *t, const JitEmitter *emitter, uint32_t index) {
    const VfrInstruction *instruction = &t->program->code[index];
    LLVMValueRef *value = emitter->lanes == 1 ? &t->values[index].scalar : &t->values[index].vector;
    if (*value) return *value;
    if (instruction->op == VFR_OP_CONSTANT) {
        *value = jit_constant(emitter, instruction->type, vfr_constant_value(instruction));
    } else if (instruction->op == VFR_OP_INPUT) {
        LLVMValueRef address = lanes_address(t, INPUTS, instruction->operands[0], VFR_WIDE);
        *value = aligned_as_one_lane(
            LLVMBuildLoad2(emitter->builder, jit_type(emitter, VFR_WIDE), address, ""), VFR_WIDE);
    } else {
        *value = load_invariant(t, emitter, index);
    }
    return *value;
}

static LLVMValueRef build_operation(Translation *t, const JitEmitter *emitter, uint32_t index) {
    const VfrInstruction *code = t->program->code, *instruction = &code[index];
    LLVMValueRef operands[3] = {0};
    for (unsigned k = 0; k < vfr_op_operand_count[instruction->op]; k++)
        operands[k] = value_of(t, emitter, instruction->operands[k]);
    return jit_operation(emitter, instruction->op, instruction->type, code[instruction->operands[0]].type,
                         operands);
}

static void mark_values_read_by_loop(Translation *t) {
    const VfrProgram *program = t->program;
    for (uint32_t i = program->invariant_length; i < program->length; i++)
        for (unsigned k = 0; k < vfr_op_operand_count[program->code[i].op]; k++)
            t->values[program->code[i].operands[k]].read_by_loop = true;
    for (uint32_t i = 0; i < program->output_count; i++) t->values[program->outputs[i]].read_by_loop = true;
}

static void build_invariants(Translation *t) {
    for (uint32_t i = 0; i < t->program->invariant_length; i++) {
        const VfrInstruction *instruction = &t->program->code[i];
        if (instruction->op == VFR_OP_UNIFORM || instruction->op == VFR_OP_SETTING) {
            // A VfrScalar is as large as a wide.
            t->values[i].address =
                parameter_element(t, instruction->op == VFR_OP_UNIFORM ? UNIFORMS : SETTINGS,
                                  jit_type(&t->before, VFR_WIDE), instruction->operands[0]);
        } else if (instruction->op != VFR_OP_CONSTANT) {
            t->values[i].scalar = build_operation(t, &t->before, i);
            if (t->values[i].read_by_loop) store_invariant(t, i);
        }
    }
}

static bool needs_building(const Translation *t, uint32_t index) {
    return index >= t->program->invariant_length && t->program->code[index].op != VFR_OP_INPUT &&
           !t->values[index].vector;
}

// A WebAssembly engine spills most of what is computed side by side, so here each value is computed just
// before its first use. A store now and then holds the engine to that order.
static void build_depth_first(Translation *t) {
    enum { STORE_INTERVAL = 12 };
    const VfrProgram *program = t->program;
    LLVMValueRef slot = LLVMBuildAlloca(t->before.builder, jit_type(&t->loop, VFR_FLOAT), "");
    for (uint32_t i = 0, since_store = 0; i < program->output_count; i++) {
        for (uint32_t at = program->outputs[i]; needs_building(t, program->outputs[i]);) {
            const VfrInstruction *instruction = &program->code[at];
            const uint32_t *operand = instruction->operands,
                           *end = operand + vfr_op_operand_count[instruction->op];
            while (operand < end && !needs_building(t, *operand)) operand++;
            if (operand < end) {
                t->values[*operand].reader = at;
                at = *operand;
                continue;
            }
            t->values[at].vector = build_operation(t, &t->loop, at);
            if (++since_store >= STORE_INTERVAL && instruction->type == VFR_FLOAT) {
                LLVMSetVolatile(LLVMBuildStore(t->loop.builder, t->values[at].vector, slot), true);
                since_store = 0;
            }
            at = t->values[at].reader;
        }
    }
}

static void build_loop_body(Translation *t) {
    const VfrProgram *program = t->program;
    if (strstr(LLVMGetTarget(t->loop.module), "wasm"))
        build_depth_first(t);
    else
        for (uint32_t i = program->invariant_length; i < program->length; i++)
            if (needs_building(t, i)) t->values[i].vector = build_operation(t, &t->loop, i);
    for (uint32_t i = 0; i < program->output_count; i++) {
        VfrType type = program->code[program->outputs[i]].type;
        LLVMValueRef value = value_of(t, &t->loop, program->outputs[i]);
        aligned_as_one_lane(LLVMBuildStore(t->loop.builder, value, lanes_address(t, OUTPUTS, i, type)), type);
    }
}

static void build_body(Translation *t) {
    LLVMBasicBlockRef before = LLVMAppendBasicBlockInContext(t->context, t->function, "before");
    LLVMBasicBlockRef loop = LLVMAppendBasicBlockInContext(t->context, t->function, "loop");
    LLVMBasicBlockRef after = LLVMAppendBasicBlockInContext(t->context, t->function, "after");
    LLVMBuilderRef builder = t->loop.builder;
    LLVMPositionBuilderAtEnd(t->before.builder, before);
    LLVMPositionBuilderAtEnd(builder, loop);
    t->first_lane = LLVMBuildPhi(builder, t->size_type, "first_lane");

    mark_values_read_by_loop(t);
    build_invariants(t);
    build_loop_body(t);

    LLVMBuildBr(t->before.builder, loop);
    LLVMValueRef next = LLVMBuildAdd(builder, t->first_lane, size_constant(t, t->loop.lanes), "next_lane");
    LLVMAddIncoming(t->first_lane, (LLVMValueRef[]){size_constant(t, 0), next},
                    (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMValueRef more = LLVMBuildICmp(builder, LLVMIntULT, next, LLVMGetParam(t->function, COUNT), "");
    LLVMBuildCondBr(builder, more, loop, after);
    LLVMPositionBuilderAtEnd(builder, after);
    LLVMBuildRetVoid(builder);
}

static LLVMValueRef declare_evaluator(const Translation *t, const char *name) {
    LLVMTypeRef pointer = LLVMPointerTypeInContext(t->context, 0);
    LLVMTypeRef parameters[PARAMETER_COUNT] = {pointer, pointer, pointer, pointer, t->size_type};
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(t->context), parameters, PARAMETER_COUNT, false);
    LLVMValueRef function = LLVMAddFunction(t->before.module, name, type);

    // Without unwind tables there is less to emit and nothing to register at load.
    unsigned no_unwind = LLVMGetEnumAttributeKindForName("nounwind", strlen("nounwind"));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(t->context, no_unwind, 0));
    // Otherwise each spilled vector straddles two cache lines.
    if (t->loop.lanes > 4) LLVMAddTargetDependentFunctionAttr(function, "stackrealign", "");
    // LLVM's tuning for Intel processors prefers 256 bits.
    LLVMAddTargetDependentFunctionAttr(function, "prefer-vector-width", "512");
    // Spills can outgrow a stack's guard page. Windows has a probe of its own.
    if (!strstr(LLVMGetTarget(t->before.module), "windows"))
        LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
    return function;
}

LLVMModuleRef jit_module_create(LLVMContextRef context, const char *name, const JitTarget *target,
                                VfrError *error) {
    LLVMTargetMachineRef machine = jit_target_machine(target, error);
    if (!machine) return NULL;
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, context);
    LLVMSetTarget(module, target->triple);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeTargetMachine(machine);
    return module;
}

bool jit_add_kernel(LLVMModuleRef module, const VfrKernel *kernel, const char *prefix,
                    const JitTarget *target, LLVMValueRef functions[VFR_EVALUATOR_COUNT], VfrError *error) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    bool has_floor = jit_target_has_floor(target);
    Translation t = {
        .context = context,
        .before = {module, LLVMCreateBuilderInContext(context), 1, has_floor},
        .loop = {module, LLVMCreateBuilderInContext(context), target->lanes, has_floor},
        .size_type = LLVMIntPtrTypeInContext(context, LLVMGetModuleDataLayout(module)),
    };
    bool done = true;
    for (VfrEvaluator e = 0; done && e < VFR_EVALUATOR_COUNT; e++) {
        t.program = &kernel->evaluators[e];
        t.function = functions[e] = declare_evaluator(&t, jit_symbol(prefix, e).text);
        t.values = calloc(t.program->length, sizeof *t.values);
        done = t.values || VFR_FAIL_MEMORY(error);
        if (done) build_body(&t);
        free(t.values);
    }
    LLVMDisposeBuilder(t.before.builder);
    LLVMDisposeBuilder(t.loop.builder);
    return done;
}

LLVMModuleRef jit_translate(LLVMContextRef context, const VfrKernel *kernel, const char *prefix,
                            const JitTarget *target, VfrError *error) {
    LLVMModuleRef module = jit_module_create(context, prefix, target, error);
    LLVMValueRef functions[VFR_EVALUATOR_COUNT];
    if (!module || !jit_add_kernel(module, kernel, prefix, target, functions, error)) return NULL;
    // Clang's -fsanitize=function reads the bytes before a function, which must therefore be mapped.
    for (int e = 0; e < VFR_EVALUATOR_COUNT; e++)
        LLVMSetPrefixData(functions[e], LLVMConstNull(LLVMInt128TypeInContext(context)));
    return module;
}

LLVMMemoryBufferRef jit_compile(const VfrKernel *kernel, const char *prefix, const JitTarget *target,
                                LLVMCodeGenFileType format, VfrError *error) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = jit_translate(context, kernel, prefix, target, error);
    LLVMMemoryBufferRef code = module ? jit_target_emit(target, module, format, error) : NULL;
    LLVMContextDispose(context);
    return code;
}
