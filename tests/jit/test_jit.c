// The JIT's interface without a cache: options, reports, listings and the instructions it picks.
#include "compiler/jit/jit.h"
#include "compiler/jit/translate.h"
#include "runtime/base/memory.h"
#include "tests/jit/evaluator_suite.h"
#include "tests/jit/native.h"
#include "tests/jit/testing.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <stdlib.h>

static void no_kernels_need_no_code(void **state) {
    (void)state;
    VfrError error;
    Jit *jit = jit_create(NULL, 0, &(JitOptions){0}, &error);
    assert_non_null(jit);
    assert_int_equal(jit_report(jit).compiled + jit_report(jit).cached, 0);
    assert_int_equal(jit_report(jit).lanes, jit_host_target().lanes);
    jit_destroy(jit);
}

static void other_lane_counts_are_refused(void **state) {
    (void)state;
    VfrError error;
    assert_null(jit_create(NULL, 0, &(JitOptions){.lanes = 5}, &error));
    assert_string_equal(error.message, "kernels have 4, 8 or 16 lanes, not 5");
}

static void kernels_keep_their_order_and_twins_share_code(void **state) {
    (void)state;
    const uint32_t seeds[] = {1, 5, 3, 5, 2, 1, 4};
    enum { COUNT = VFR_COUNT_OF(seeds) };
    Draft *drafts[COUNT];
    VfrKernel kernels[COUNT];
    for (int i = 0; i < COUNT; i++) {
        drafts[i] = random_kernel(seeds[i], 8 * seeds[i]);
        kernels[i] = *draft_kernel(drafts[i]);
    }
    const JitOptions options[] = {{.lanes = 4}, {.lanes = 8, .workers = 2}, {.lanes = 16, .workers = 1000}};
    for (size_t n = 0; n < VFR_COUNT_OF(options); n++) {
        VfrError error;
        Jit *jit = jit_create(kernels, COUNT, &options[n], &error);
        assert_non_null(jit);
        assert_int_equal(jit_report(jit).lanes, options[n].lanes);
        assert_int_equal(jit_report(jit).compiled, COUNT);
        const VfrNativeKernel *native = jit_kernels(jit);
        for (int i = 0; i < COUNT; i++)
            assert_true(
                agrees_with_reference(&(BackEnd){.run = run_native}, (void *)&native[i], &kernels[i], i));
        assert_memory_equal(&native[1], &native[3], sizeof *native);
        jit_destroy(jit);
    }
    for (int i = 0; i < COUNT; i++) draft_destroy(drafts[i]);
}

static void modules_are_valid(void **state) {
    (void)state;
    Draft *draft = random_kernel(1, 1000);
    JitTarget target = jit_host_target();
    LLVMContextRef context = LLVMContextCreate();
    VfrError error;
    LLVMModuleRef module = jit_translate(context, draft_kernel(draft), "test", &target, &error);
    assert_non_null(module);
    assert_false(LLVMVerifyModule(module, LLVMPrintMessageAction, NULL));
    LLVMContextDispose(context);
    draft_destroy(draft);
}

// The point evaluator is max(min(x * y + z, x), y) on floats.
static Draft *clamped_product(void) {
    Draft *draft = draft_create();
    DraftValue axes[3];
    for (uint32_t k = 0; k < 3; k++)
        axes[k] = draft_add(draft, VFR_OP_CONVERT, VFR_FLOAT,
                            draft_add(draft, VFR_OP_INPUT, VFR_WIDE, k, 0, 0), 0, 0);
    DraftValue value = draft_add(draft, VFR_OP_MULTIPLY, VFR_FLOAT, axes[0], axes[1], 0);
    value = draft_add(draft, VFR_OP_ADD, VFR_FLOAT, value, axes[2], 0);
    value = draft_add(draft, VFR_OP_MIN, VFR_FLOAT, value, axes[0], 0);
    value = draft_add(draft, VFR_OP_MAX, VFR_FLOAT, value, axes[1], 0);
    draft_finish(draft, VFR_POINT, &value);
    return draft;
}

static void assert_dump_has(JitDump what, const char *part) {
    Draft *draft = clamped_product();
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    VfrError error;
    assert_true(jit_dump(draft_kernel(draft), &(JitOptions){.lanes = 8}, what, out, &error));
    assert_int_equal(fclose(out), 0);
    assert_non_null(strstr(text, part));
    free(text);
    draft_destroy(draft);
}

static void dumps_show_the_code(void **state) {
    (void)state;
    assert_dump_has(JIT_DUMP_LLVM, "fmul <8 x float>");
    assert_dump_has(JIT_DUMP_ASSEMBLY, "vfr_draft_point:");
}

static void an_unknown_target_is_an_error(void **state) {
    (void)state;
    VfrError error;
    assert_null(jit_target_machine(&(JitTarget){"abacus-unknown-none", "", "", 4}, &error));
    assert_int_equal(error.status, VFR_ERROR_SYSTEM);
}

#ifdef __x86_64__
static void sixteen_lanes_fill_one_register(void **state) {
    (void)state;
    Draft *draft = clamped_product();
    // LLVM's tuning for this processor prefers 256 bits.
    JitTarget target = {jit_host_target().triple, "skylake-avx512", "+sse4.1,+avx512f", 16};
    VfrError error;
    LLVMMemoryBufferRef code = jit_compile(draft_kernel(draft), "test", &target, LLVMAssemblyFile, &error);
    assert_non_null(code);
    char *text = strndup(LLVMGetBufferStart(code), LLVMGetBufferSize(code));
    assert_non_null(strstr(text, "vmulps\t%zmm"));
    assert_non_null(strstr(text, "vminps\t%zmm"));
    assert_non_null(strstr(text, "vmaxps\t%zmm"));
    assert_null(strstr(text, "vcmp"));
    assert_null(strstr(text, "vfmadd"));
    free(text);
    LLVMDisposeMemoryBuffer(code);
    draft_destroy(draft);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kernels_need_no_code),
        cmocka_unit_test(other_lane_counts_are_refused),
        cmocka_unit_test(kernels_keep_their_order_and_twins_share_code),
        cmocka_unit_test(modules_are_valid),
        cmocka_unit_test(dumps_show_the_code),
        cmocka_unit_test(an_unknown_target_is_an_error),
#ifdef __x86_64__
        cmocka_unit_test(sixteen_lanes_fill_one_register),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
