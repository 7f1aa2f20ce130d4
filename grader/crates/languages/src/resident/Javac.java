package salto;

import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** A compiler that stays running. Each request gets a new context, and none runs a program's code. */
public final class Javac {
    private Javac() {}

    public static void main(String[] unused) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        Channel channel = new Channel();
        // Statuses above 1 mean that the compiler itself has failed.
        for (int status = 0; status <= 1; ) {
            status = compiler.run(null, null, null, channel.replyAndWait(status));
            System.out.flush();
            System.err.flush();
        }
    }
}
