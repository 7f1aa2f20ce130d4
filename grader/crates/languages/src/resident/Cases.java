package salto;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Locale;
import java.util.concurrent.Semaphore;

/**
 * Runs one program on case after case. Each gets its own thread, streams and copies of the program's
 * classes. {@link Classes} has made sure that the program can reach nothing else that would last.
 */
public final class Cases implements Runnable {
    private static final Semaphore ENDED = new Semaphore(0);
    private static Cases current;

    private final Classes classes;
    private final String mainClass;
    private final String[] arguments;
    /** The latest identity hash, if the program has asked for none. */
    private int lastHash;
    private int status = Channel.UNSURE;
    /** Whether an error may have left the library's own classes half set up. */
    private boolean isBroken;

    private Cases(Classes classes, String mainClass, String[] arguments) {
        this.classes = classes;
        this.mainClass = mainClass;
        this.arguments = arguments;
    }

    /** The arguments are the build's folder, the class to start, and whether that is salto's driver. */
    public static void main(String[] words) throws Exception {
        Classes classes = new Classes(new File(words[0]), Boolean.parseBoolean(words[2]));
        Method main = new Loader(classes).loadClass(words[1]).getDeclaredMethod("main", String[].class);
        boolean isUsual = Modifier.isStatic(main.getModifiers()) && Modifier.isPublic(main.getModifiers());
        if (!isUsual || main.getReturnType() != void.class || -nextHash() + nextHash() != 1) return;

        Locale locale = Locale.getDefault();
        Locale display = Locale.getDefault(Locale.Category.DISPLAY), format = Locale.getDefault(Locale.Category.FORMAT);
        Channel channel = new Channel();
        for (int status = 0; current == null || !current.isBroken; ) {
            current = new Cases(classes, words[1], channel.replyAndWait(status));
            status = current.runToEnd();
            Locale.setDefault(locale);
            Locale.setDefault(Locale.Category.DISPLAY, display);
            Locale.setDefault(Locale.Category.FORMAT, format);
        }
    }

    /** Under `-XX:hashCode=3`, identity hashes count up. */
    private static int nextHash() {
        return new Object().hashCode();
    }

    private int runToEnd() throws IOException {
        File input = new File(".salto-input");
        try (InputStream stdin = new FileInputStream(input)) {
            input.delete();
            Output out = new Output(FileDescriptor.out), err = new Output(FileDescriptor.err);
            System.setIn(new BufferedInputStream(stdin));
            System.setOut(out.printer);
            System.setErr(err.printer);
            Thread thread = new Thread(this, "main");
            thread.setDaemon(true);
            thread.start();
            ENDED.acquireUninterruptibly();
            return out.isComplete() & err.isComplete() ? status : Channel.UNSURE;
        }
    }

    @Override
    public void run() {
        try {
            Loader loader = new Loader(classes);
            if (classes.seesHashes) loader.hashAllClasses();
            Method main = loader.loadClass(mainClass).getDeclaredMethod("main", String[].class);
            main.setAccessible(true);
            lastHash = nextHash();
            main.invoke(null, (Object) arguments);
            end(0);
        } catch (Throwable thrown) {
            isBroken = !(thrown instanceof InvocationTargetException && thrown.getCause() instanceof Exception);
            ENDED.release();
        }
    }

    /** The order of a hash table of objects without a `hashCode` of their own would differ in a fresh process. */
    private void end(int exitStatus) {
        // The library takes hashes of its own when a part of it is first used.
        status = !classes.seesHashes || nextHash() == lastHash + 1 ? exitStatus & 0xff : Channel.ASK_AGAIN;
        ENDED.release();
    }

    /** Stands in for `System.exit`. It never returns, so no `finally` block runs. */
    public static void exit(int status) {
        current.end(status);
        new Semaphore(0).acquireUninterruptibly();
    }

    /** Stands in for the JDK's method of this name, whose own hashes must not count as the program's. */
    public static CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType factory, MethodType erased,
            MethodHandle body, MethodType specialised) throws LambdaConversionException {
        int before = nextHash();
        CallSite site = LambdaMetafactory.metafactory(caller, name, factory, erased, body, specialised);
        current.lastHash += nextHash() - before + 1;
        return site;
    }

    /** A standard stream that is buffered as Java's own, makes the same system calls, and stays open. */
    private static final class Output extends OutputStream {
        private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);
        private static final FileOutputStream ERR = new FileOutputStream(FileDescriptor.err);

        private final FileOutputStream file;
        private final BufferedOutputStream buffer = new BufferedOutputStream(this);
        final PrintStream printer = new PrintStream(buffer, true, "UTF-8");
        private boolean hasWritten;

        Output(FileDescriptor descriptor) throws IOException {
            file = descriptor == FileDescriptor.out ? OUT : ERR;
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int count) throws IOException {
            hasWritten = true;
            file.write(bytes, from, count);
        }

        /** Whether nothing was left in the buffer. How much of that a fresh process loses depends on the JDK. */
        boolean isComplete() throws IOException {
            hasWritten = false;
            buffer.flush();
            return !hasWritten;
        }
    }

    /** New copies of the program's classes, and so of its static fields. */
    private static final class Loader extends ClassLoader {
        private final Classes classes;

        Loader(Classes classes) {
            super(null);
            this.classes = classes;
        }

        /** Linking a lambda or reflecting hashes the classes involved, which is none of the program's doing. */
        void hashAllClasses() throws ClassNotFoundException {
            for (String name : classes.files.keySet()) loadClass(name.replace('/', '.')).hashCode();
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(Cases.class.getName())) return Cases.class;
            byte[] bytes = classes.files.get(name.replace('.', '/'));
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        /** Only salto's driver can ask. */
        @Override
        public InputStream getResourceAsStream(String name) {
            try {
                return new ByteArrayInputStream(Channel.read(new File(classes.folder, name)));
            } catch (IOException missing) {
                return null;
            }
        }
    }
}
