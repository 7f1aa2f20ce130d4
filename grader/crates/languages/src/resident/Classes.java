package salto;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A program's class files, if all that they refer to is on a list of what keeps nothing from one case
 * to the next. So the program has no threads, reflection or finalizers, and reads no file.
 */
final class Classes {
    private static final Set<String> ALLOWED = new HashSet<>();
    /** Classes of which only these members are allowed. */
    private static final Map<String, Set<String>> PARTLY_ALLOWED = new HashMap<>();
    /** Members that are refused in any class, since a program's own class may inherit them. */
    private static final Set<String> REFUSED = words("intern wait notify notifyAll getStackTrace");
    /** These make sets and maps whose order is drawn once per JVM, so one lucky draw would pass every case. */
    private static final Set<String> SHUFFLED = words("java/util/Set.of java/util/Set.copyOf java/util/Map.of"
            + " java/util/Map.ofEntries java/util/Map.copyOf java/util/stream/Collectors.toUnmodifiableSet"
            + " java/util/stream/Collectors.toUnmodifiableMap");
    /** What lets an identity hash show: hash tables, the operations that make one, and asking for it. */
    private static final Set<String> HASHING = words("java/util/HashMap java/util/HashSet java/util/Hashtable"
            + " toSet toMap groupingBy hashCode hash deepHashCode");
    /** Methods for which {@link Cases} has a stand-in. */
    private static final Set<String> REPLACED = words("java/lang/System.exit java/lang/invoke/LambdaMetafactory.metafactory");
    private static final Set<String> DRIVER = words("salto/Driver salto/Driver$Shape salto/Driver$Misfit");

    static {
        allow("java/lang/", "Object String StringBuilder StringBuffer CharSequence Character Boolean Byte Short Integer"
                + " Long Float Double Number Void Math StrictMath Comparable Iterable Cloneable Runnable AutoCloseable"
                + " Appendable Enum Record Throwable");
        allow("java/util/", "AbstractCollection AbstractList AbstractMap AbstractQueue AbstractSet ArrayDeque ArrayList"
                + " Arrays BitSet Collection Collections Comparator Deque DoubleSummaryStatistics EnumMap EnumSet"
                + " Enumeration Formatter HashMap HashSet Hashtable IntSummaryStatistics Iterator LinkedHashMap"
                + " LinkedHashSet LinkedList List ListIterator Locale LongSummaryStatistics Map NavigableMap NavigableSet"
                + " Objects Optional OptionalDouble OptionalInt OptionalLong PrimitiveIterator PriorityQueue Queue Random"
                + " RandomAccess Scanner SequencedCollection SequencedMap SequencedSet Set SortedMap SortedSet"
                + " SplittableRandom Stack StringJoiner StringTokenizer TreeMap TreeSet Vector");
        allow("java/util/stream/", "Stream IntStream LongStream DoubleStream Collector Collectors");
        allow("java/util/regex/", "Pattern Matcher MatchResult");
        allow("java/util/concurrent/atomic/", "AtomicBoolean AtomicInteger AtomicLong AtomicReference");
        allow("java/io/", "InputStream OutputStream Reader Writer BufferedInputStream BufferedOutputStream BufferedReader"
                + " BufferedWriter ByteArrayInputStream ByteArrayOutputStream DataInputStream DataOutputStream"
                + " FilterInputStream InputStreamReader OutputStreamWriter PrintStream PrintWriter StreamTokenizer"
                + " StringReader StringWriter Closeable Serializable");
        allow("java/math/", "BigInteger BigDecimal MathContext RoundingMode");
        allow("java/text/", "DecimalFormat DecimalFormatSymbols NumberFormat");
        allow("java/nio/charset/", "Charset StandardCharsets");
        partly("java/lang/System", "in out err setIn setOut setErr exit arraycopy currentTimeMillis nanoTime lineSeparator");
        partly("java/lang/Class", "getName getSimpleName isInstance desiredAssertionStatus");
        // What javac uses for lambdas, concatenation, records and switches.
        partly("java/lang/invoke/LambdaMetafactory", "metafactory");
        partly("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants");
        partly("java/lang/runtime/ObjectMethods", "bootstrap");
        partly("java/lang/runtime/SwitchBootstraps", "typeSwitch enumSwitch");
        partly("java/lang/invoke/MethodHandles", "");
    }

    final File folder;
    /** By the name of their class, as in `game/Board`. */
    final Map<String, byte[]> files = new HashMap<>();
    /** Whether an identity hash could change what the program prints. */
    boolean seesHashes;

    /** Throws if the program cannot be kept apart. salto's own driver is trusted, if `hasDriver`. */
    Classes(File folder, boolean hasDriver) throws IOException {
        this.folder = folder;
        read(folder, "");
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            boolean isTrusted = hasDriver && DRIVER.contains(file.getKey());
            require(isTrusted || isOwn(file.getKey()), file.getKey());
            file.setValue(checked(file.getValue(), isTrusted));
        }
    }

    private static Set<String> words(String text) {
        return new HashSet<>(Arrays.asList(text.split(" ")));
    }

    private static void allow(String prefix, String names) {
        for (String name : names.split(" ")) ALLOWED.add(prefix + name);
    }

    private static void partly(String name, String members) {
        PARTLY_ALLOWED.put(name, words(members));
    }

    private static void require(boolean holds, String name) throws IOException {
        if (!holds) throw new IOException("cannot be kept apart: " + name);
    }

    private void read(File within, String prefix) throws IOException {
        for (File file : within.listFiles()) {
            String name = prefix + file.getName();
            if (file.isDirectory()) read(file, name + "/");
            else if (name.endsWith(".class")) files.put(name.substring(0, name.length() - 6), Channel.read(file));
        }
    }

    /** A class of the program's that is named like one of the JDK's would not be the one that is used. */
    private boolean isOwn(String name) {
        for (String prefix : "java/ javax/ jdk/ sun/ com/sun/ org/w3c/ org/xml/ org/ietf/ salto/".split(" ")) {
            if (name.startsWith(prefix)) return false;
        }
        return files.containsKey(name);
    }

    private static String outermost(String name) {
        return name.indexOf('$') < 0 ? name : name.substring(0, name.indexOf('$'));
    }

    private boolean isAllowed(String name) {
        if (name.startsWith("[")) return !name.endsWith(";") || isAllowed(name.substring(name.indexOf('L') + 1, name.length() - 1));
        String home = name.substring(0, name.lastIndexOf('/') + 1);
        boolean isThrown = name.endsWith("Exception") || name.endsWith("Error");
        return isOwn(name) || ALLOWED.contains(outermost(name)) || PARTLY_ALLOWED.containsKey(outermost(name))
                || home.equals("java/util/function/") || isThrown && words("java/lang/ java/util/ java/io/ java/text/").contains(home);
    }

    /** Checks the constant pool of a class, and returns the class with the stand-ins put in. */
    private byte[] checked(byte[] bytes, boolean isTrusted) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        in.skipBytes(8);
        int count = in.readUnsignedShort();
        int[] tags = new int[count], first = new int[count], second = new int[count], offsets = new int[count];
        String[] texts = new String[count];
        for (int index = 1; index < count; index++) {
            tags[index] = in.readUnsignedByte();
            offsets[index] = bytes.length - in.available();
            switch (tags[index]) {
                case 1: // text
                    texts[index] = in.readUTF();
                    require(!texts[index].equals("finalize"), "finalize");
                    break;
                case 5: case 6: // a long or a double, which takes two places
                    in.skipBytes(8);
                    index++;
                    break;
                case 7: case 8: case 16: // a class, a string, a method type
                    first[index] = in.readUnsignedShort();
                    break;
                case 15: // a handle on a member, which has an entry of its own
                    in.skipBytes(3);
                    break;
                case 3: case 4: case 9: case 10: case 11: case 12: case 17: case 18:
                    first[index] = in.readUnsignedShort();
                    second[index] = in.readUnsignedShort();
                    break;
                default:
                    require(false, "constant " + tags[index]);
            }
        }
        require(count < 0xfff0, "so many constants");
        for (int index = 1; index < count; index++) {
            if (tags[index] == 7) require(isTrusted || isAllowed(texts[first[index]]), texts[first[index]]);
            if (tags[index] < 9 || tags[index] > 11) continue;
            String owner = texts[first[first[index]]], member = texts[first[second[index]]];
            if (REPLACED.contains(owner + "." + member)) {
                bytes[offsets[index]] = (byte) (count >> 8);
                bytes[offsets[index] + 1] = (byte) count;
            }
            if (isTrusted) continue;
            Set<String> members = PARTLY_ALLOWED.get(outermost(owner));
            require((members == null || members.contains(member)) && !REFUSED.contains(member) && !member.startsWith("parallel"), member);
            require(!SHUFFLED.contains(owner + "." + member), member);
            seesHashes |= HASHING.contains(owner) || HASHING.contains(member);
        }

        int end = bytes.length - in.available();
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(changed);
        out.write(bytes, 0, 8);
        out.writeShort(count + 2);
        out.write(bytes, 10, end - 10);
        out.writeByte(7);
        out.writeShort(count + 1);
        out.writeByte(1);
        out.writeUTF("salto/Cases");
        out.write(bytes, end, bytes.length - end);
        return changed.toByteArray();
    }
}
