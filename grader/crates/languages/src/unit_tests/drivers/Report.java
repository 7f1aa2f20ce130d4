package salto.driver;

import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The plan, and the file of events that `protocol.rs` describes. */
final class Report {
    private static final long MS_TO_LOAD = 10000;
    private static final int LONGEST_MESSAGE = 2000;
    private static final int MOST_FRAMES = 4;
    /** Measuring CPU time is slow to start, so a shorter step counts its time on the clock. */
    private static final long MS_UNMEASURED = 300;

    private final Map<String, String> tokens = new HashMap<>();
    private final List<String> sources = Arrays.asList(System.getenv("SALTO_SOURCES").split(":"));
    private final FileOutputStream file = new FileOutputStream(".salto-report", true);
    private final boolean only;
    private final long cpuMs, wallMs;

    private Thread runner = Thread.currentThread();
    private long stepStart = System.nanoTime(), extraMs = MS_TO_LOAD, cpuStart = -1, cpuBefore;
    private String kind, message;

    Report() throws IOException {
        List<String> lines = Files.readAllLines(Paths.get(".salto-tests"));
        Files.delete(Paths.get(".salto-tests"));
        String[] first = lines.get(0).split(" ");
        cpuMs = Long.parseLong(first[0]);
        wallMs = Long.parseLong(first[1]);
        only = first[2].equals("only");
        for (String line : lines.subList(1, lines.size())) {
            tokens.put(line.substring(line.indexOf(' ') + 1), line.substring(0, line.indexOf(' ')));
        }
        Thread watchdog = new Thread(this::watch, "salto");
        watchdog.setDaemon(true);
        watchdog.start();
        enter("");
    }

    /** Where the plan names a parameterized test as a whole, all its runs go by that name. */
    String planned(String name) {
        int bracket = name.indexOf('[');
        boolean isWhole = bracket > 0 && !tokens.containsKey(name) && tokens.containsKey(name.substring(0, bracket));
        return isWhole ? name.substring(0, bracket) : name;
    }

    boolean wants(String name) {
        return !tokens.getOrDefault(planned(name), only ? "-" : "").equals("-");
    }

    boolean wantsAny(String prefix) {
        return only ? tokens.keySet().stream().anyMatch(name -> name.startsWith(prefix)) : wants(prefix);
    }

    /** The CPU time of the current step, in microseconds. The JVM's own threads do not count. */
    private long cpu() {
        long wall = (System.nanoTime() - stepStart) / 1000;
        if (wall < MS_UNMEASURED * 1000) return wall;
        long now = ManagementFactory.getThreadMXBean().getThreadCpuTime(runner.getId()) / 1000;
        if (cpuStart < 0) cpuStart = now - MS_UNMEASURED * 1000;
        return now - cpuStart;
    }

    private synchronized void watch() {
        while (true) {
            try {
                wait(50);
            } catch (InterruptedException ignored) {
                continue;
            }
            boolean isSlow = cpu() > (cpuMs + extraMs) * 1000;
            // A thread that is ready to run is short of a core, or will soon have used its CPU time.
            long patience = runner.getState() == Thread.State.RUNNABLE ? 3 : 1;
            if (isSlow || (System.nanoTime() - stepStart) / 1000000 > (wallMs + extraMs) * patience) {
                emit(isSlow ? "timeout" : "idle", "", "");
                Runtime.getRuntime().halt(1);
            }
        }
    }

    synchronized void emit(String kind, String name, String text) {
        text = text.substring(0, Math.min(text.length(), LONGEST_MESSAGE)).replace("\\", "\\\\").replace("\n", "\\n");
        String line = kind + "\t" + (cpuBefore + cpu()) + "\t" + name + "\t" + text + "\n";
        try {
            file.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException cause) {
            Runtime.getRuntime().halt(1);
        }
    }

    private synchronized void begin(String event, String name, long extra) {
        cpuBefore += cpu();
        runner = Thread.currentThread();
        stepStart = System.nanoTime();
        cpuStart = -1;
        extraMs = extra;
        kind = null;
        emit(event, name, "");
    }

    void enter(String prefix) {
        begin("enter", prefix, MS_TO_LOAD);
    }

    void start(String name) {
        begin("start", planned(name), 0);
    }

    void skip() {
        if (kind != null) return;
        kind = "skip";
        message = "";
    }

    void fail(Throwable thrown) {
        if (kind != null) return;
        kind = thrown instanceof AssertionError ? "fail" : "error";
        message = explain(thrown);
    }

    void finish(String name) {
        name = planned(name);
        emit(kind == null ? "pass" : kind, name, kind == null ? tokens.getOrDefault(name, "") : message);
        extraMs = MS_TO_LOAD;
    }

    /** The message of an exception, with the submission's own frames. */
    String explain(Throwable thrown) {
        boolean isBare = thrown instanceof AssertionError && thrown.getMessage() != null;
        String text = (isBare ? thrown.getMessage() : thrown.toString()).trim();
        StringBuilder all = new StringBuilder(text.substring(0, Math.min(text.length(), LONGEST_MESSAGE - 400)));
        Throwable cause = thrown instanceof ExceptionInInitializerError && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (cause != thrown) all.append(": ").append(cause);
        int frames = 0;
        for (StackTraceElement frame : cause.getStackTrace()) {
            if (sources.contains(frame.getFileName()) && !frame.getClassName().startsWith("java.") && frames++ < MOST_FRAMES) {
                all.append("\n  at " + frame.getFileName() + ", line " + frame.getLineNumber() + ", in " + frame.getMethodName());
            }
        }
        return all.toString();
    }

    /** Ends the process, whatever threads the tests left running. */
    void run(Runnable tests) {
        try {
            tests.run();
            emit("end", "", "");
            Runtime.getRuntime().halt(0);
        } catch (Throwable thrown) {
            thrown.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
