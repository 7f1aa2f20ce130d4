package salto.driver;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Suite;

/** Runs the classes that its arguments name under JUnit 4. */
public final class JUnit4 extends RunListener {
    private final Report report;
    private String prefix;
    private boolean isInTest;

    private JUnit4(Report report) {
        this.report = report;
    }

    public static void main(String[] classes) throws Exception {
        Report report = new Report();
        report.run(() -> {
            for (String name : classes) new JUnit4(report).run(name);
        });
    }

    private static String name(Description test) {
        return test.getClassName() + "::" + (test.getMethodName() == null ? "" : test.getMethodName().replaceAll("[\n\t]", " "));
    }

    /** A suite's classes are run by themselves. */
    private static boolean holdsTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers()) || type.isAnnotationPresent(Suite.SuiteClasses.class)) return false;
        for (Class<?> own = type; own != null; own = own.getSuperclass()) {
            for (Method method : own.getDeclaredMethods()) {
                if (method.isAnnotationPresent(org.junit.Test.class)) return true;
            }
        }
        return type.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(type);
    }

    private void run(String className) {
        if (!report.wantsAny(className)) return;
        report.enter(prefix = className + "::");
        try {
            Class<?> type = Class.forName(className, false, JUnit4.class.getClassLoader());
            if (!holdsTests(type)) return;
            JUnitCore core = new JUnitCore();
            core.addListener(this);
            core.run(Request.aClass(type).filterWith(new Filter() {
                @Override public boolean shouldRun(Description test) {
                    return !test.isTest() || "initializationError".equals(test.getMethodName()) || report.wants(name(test));
                }

                @Override public String describe() {
                    return "the plan";
                }
            }));
        } catch (ClassNotFoundException | LinkageError thrown) {
            report.emit("broken", prefix, report.explain(thrown));
        }
    }

    @Override public void testStarted(Description test) throws ReflectiveOperationException {
        isInTest = !"initializationError".equals(test.getMethodName());
        if (isInTest) report.start(name(test));
        for (Annotation annotation : test.getAnnotations()) {
            if (annotation.annotationType().getSimpleName().equals("GradedTest")) describe(name(test), annotation);
        }
    }

    /** Passes on what the annotation of Gradescope's Java autograder says. */
    private void describe(String name, Annotation graded) throws ReflectiveOperationException {
        for (Method member : graded.annotationType().getDeclaredMethods()) {
            String kind = member.getName().equals("max_score") ? "weight" : member.getName();
            if (kind.equals("weight") || kind.equals("visibility")) report.emit(kind, name, member.invoke(graded).toString());
        }
    }

    @Override public void testFailure(Failure failure) {
        if (isInTest) report.fail(failure.getException());
        // That the filter left no test is reported as a failure of the filter.
        else if (!Filter.class.getName().equals(failure.getDescription().getClassName())) {
            report.emit("broken", prefix, report.explain(failure.getException()));
        }
    }

    @Override public void testAssumptionFailure(Failure failure) {
        if (isInTest) report.skip();
        else report.emit("skip", prefix, "");
    }

    @Override public void testIgnored(Description test) {
        report.emit("skip", report.planned(name(test)), "");
    }

    @Override public void testFinished(Description test) {
        if (isInTest) report.finish(name(test));
        isInTest = false;
    }
}
