package salto.driver;

import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the classes that its arguments name on the JUnit Platform. */
public final class JUnit5 implements TestExecutionListener {
    private static final Pattern INVOCATION = Pattern.compile("\\[test-template-invocation:#(\\d+)\\]$");
    private static Predicate<String> isWanted;

    private final Report report;
    /** The test under way. A factory is one test, which fails if any that it makes does. */
    private TestIdentifier current;

    /** The runs of a parameterized test are not known in advance, so no filter can choose among them. */
    public static final class Invocations implements ExecutionCondition {
        @Override public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            Matcher number = INVOCATION.matcher(context.getUniqueId());
            boolean runs = !number.find() || isWanted.test(context.getRequiredTestClass().getName() + "::"
                + context.getRequiredTestMethod().getName() + "[" + number.group(1) + "]");
            return runs ? ConditionEvaluationResult.enabled("planned") : ConditionEvaluationResult.disabled("not planned");
        }
    }

    private JUnit5(Report report) {
        this.report = report;
    }

    public static void main(String[] classes) throws Exception {
        Report report = new Report();
        isWanted = report::wants;
        PostDiscoveryFilter filter = test -> {
            String name = name(test.getSource().orElse(null), test.getUniqueId().toString(), test.getLegacyReportingName());
            return FilterResult.includedIf(name.isEmpty() || name.endsWith("::") || report.wants(name)
                || !test.isTest() && report.wantsAny(name + "["));
        };
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request().filters(filter)
            .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true")
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        for (String name : classes) request.selectors(DiscoverySelectors.selectClass(name));
        report.run(() -> LauncherFactory.create().execute(request.build(), new JUnit5(report)));
    }

    private static String name(TestSource source, String id, String legacyName) {
        if (source instanceof ClassSource) return ((ClassSource) source).getClassName() + "::";
        if (!(source instanceof MethodSource)) return "";
        MethodSource method = (MethodSource) source;
        Matcher number = INVOCATION.matcher(id);
        String own = id.startsWith("[engine:junit-vintage]") ? legacyName.replaceAll("[\n\t]", " ") : method.getMethodName();
        return method.getClassName() + "::" + own + (number.find() ? "[" + number.group(1) + "]" : "");
    }

    private static String name(TestIdentifier test) {
        return name(test.getSource().orElse(null), test.getUniqueId(), test.getLegacyReportingName());
    }

    @Override public void executionStarted(TestIdentifier test) {
        if (current != null) return;
        if (test.isTest() || test.getUniqueId().contains("[test-factory:")) report.start(name(current = test));
        else report.enter(name(test));
    }

    @Override public void executionSkipped(TestIdentifier test, String reason) {
        if (current == null && report.wants(name(test))) report.emit("skip", report.planned(name(test)), "");
    }

    @Override public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(new AssertionError());
        boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
        boolean isAborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
        if (current == null) {
            if (hasFailed || isAborted) report.emit(hasFailed ? "broken" : "skip", name(test), report.explain(thrown));
            return;
        }
        if (hasFailed) report.fail(thrown);
        if (isAborted) report.skip();
        if (test.equals(current)) {
            report.finish(name(test));
            current = null;
        }
    }
}
