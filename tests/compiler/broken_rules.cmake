# Negative controls: each builds a property test on a copy of one pass with one rule broken, and passes
# only if that test then prints its own complaint. The copy's symbols hide the library's.

set(complaint_of_bounds "unsound bounds: ")
set(complaint_of_spans "unsound spans: ")
set(complaint_of_gradients "wrong gradient: ")

# break_rule(NAME PROPERTY CASE PASS RIGHT WRONG): the test's CASE must notice WRONG in place of RIGHT.
function(break_rule name property case pass right wrong)
  set(source ${PROJECT_SOURCE_DIR}/compiler/derive/${pass}.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  string(FIND "${text}" "${right}" first)
  string(FIND "${text}" "${right}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last)
    message(FATAL_ERROR "The control ${name} needs `${right}` to be in ${pass}.c exactly once")
  endif()
  string(REPLACE "${right}" "${wrong}" text "${text}")
  file(CONFIGURE OUTPUT broken/${name}.c CONTENT "@text@" @ONLY)

  add_executable(broken_${name} ${CMAKE_CURRENT_BINARY_DIR}/broken/${name}.c)
  target_compile_options(broken_${name} PRIVATE -O0 -w)
  target_link_libraries(broken_${name} PRIVATE vfr_${property}_tests)
  set_target_properties(broken_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/broken)
  add_test(NAME broken_${name} COMMAND broken_${name} ${case})
  # A failed assertion jumps past the test's frees, so a leak is no fault here.
  set_tests_properties(broken_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${complaint_of_${property}}"
    FAIL_REGULAR_EXPRESSION "failed with exception;ERROR: AddressSanitizer;runtime error")
endfunction()

break_rule(difference bounds solids intervals
  "ir_subtract(g, a.low, b.high)" "ir_subtract(g, a.low, b.low)")
break_rule(square_across_zero bounds tame_expressions intervals
  "a = magnitude(g, a);" "")
break_rule(product_corner bounds tame_expressions intervals
  "ir_min(g, corners[2], corners[3])" "corners[3]")
break_rule(zero_times_infinity bounds known_traps intervals
  "ir_equal(g, total, total)" "ir_not(g, never(g))")
break_rule(division_through_zero bounds tame_expressions intervals
  "ir_less(g, zero, b.low)" "ir_less(g, zero, b.high)")
break_rule(root_of_negative bounds wild_expressions intervals
  "ir_or(g, a.nan, may_be_negative)" "a.nan")
break_rule(minimum_of_nan bounds known_traps intervals
  "ir_select(g, is_dropped, b.high, high)" "high")
break_rule(comparison_with_nan bounds known_traps intervals
  "ir_and(g, are_numbers, ir_apply(g, op, a.high, b.low))" "ir_apply(g, op, a.high, b.low)")
break_rule(sine_slope bounds tame_expressions intervals
  "6.2832" "6.2")
break_rule(sine_rounding bounds tame_expressions intervals
  "4e-6" "0")
break_rule(noise_curvature bounds known_traps intervals
  "NOISE_CURVATURE / 2" "NOISE_CURVATURE / 40")
break_rule(noise_far_out bounds known_traps intervals
  "0x1p29" "0x1p99")

break_rule(polynomial_error spans polynomials polynomials
  "1 + 0x1p-8" "0")
break_rule(root_rounding spans solids polynomials
  "48 * 0x1p-24" "-48 * 0x1p-24")
break_rule(product_slack spans polynomials polynomials
  "ir_multiply(g, a_size, b_error)" "ir_like(g, a_size, 0)")
break_rule(polynomial_overflow spans wild_expressions polynomials
  "ir_less(g, total, ir_like(g, total, STEEP))" "graph_mask(g, VFR_BOOL, true)")
break_rule(shift_by_detail spans solids spans
  "ir_subtract(g, levels.low, shift.high)" "ir_subtract(g, levels.low, shift.low)")
break_rule(root_domain spans polynomials spans
  "ir_and(g, solver->valid_samples, in_domain)" "solver->valid_samples")
break_rule(negative_level spans polynomials spans
  "ir_select(g, ir_less(g, levels.low, zero), negative, undone.low)" "undone.low")
break_rule(doubtful_switch spans polynomials spans
  "ir_or(g, taken.above, cases[0].below)" "ir_or(g, ir_not(g, taken.below), cases[0].below)")

break_rule(quotient_slope gradients expressions gradient
  "ir_negate(g, ir_multiply(g, scaled, narrow(g, ref)))" "ir_negate(g, scaled)")
break_rule(root_slope gradients solids gradient
  "ir_times(g, value, 0.5)" "ir_times(g, value, 0.502)")
break_rule(nested_choices gradients solids gradient
  "ir_and(g, adjoint.is_taken, " "ir_and(g, graph_mask(g, VFR_BOOL, true), ")
