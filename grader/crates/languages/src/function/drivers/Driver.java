package salto;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The driver for Java: finds the method by reflection, calls it, and writes the report. */
public final class Driver {
    private static ByteBuffer call;

    private Driver() {}

    /** A type of the signature. */
    private static final class Shape {
        final char code = (char) call.get();
        final List<Shape> inner = new ArrayList<>();

        Shape() {
            if (code == '(') {
                while (call.get(call.position()) != ')') inner.add(new Shape());
                call.get();
            }
            if (code == '{') inner.add(new Shape());
            if (code == '{' || code == '[') inner.add(new Shape());
        }

        Shape item(int index) {
            return inner.isEmpty() ? this : inner.get(code == '[' ? 0 : Math.min(index, inner.size() - 1));
        }
    }

    /** A parameter's type cannot hold the argument. */
    private static final class Misfit extends Exception {
        private static final long serialVersionUID = 1;
    }

    public static void main(String[] arguments) throws Throwable {
        if (!Files.exists(Paths.get(".salto-call"))) {
            System.err.println("The program has no `main`.");
            System.exit(1);
        }
        call = ByteBuffer.wrap(Files.readAllBytes(Paths.get(".salto-call"))).order(ByteOrder.nativeOrder());
        Files.write(Paths.get(".salto-result"), makeCall().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
        System.exit(0);
    }

    private static String makeCall() throws Throwable {
        StringBuilder name = new StringBuilder();
        for (byte next = call.get(); next != '\n'; next = call.get()) name.append((char) next);
        Shape parameters = new Shape();
        call.get();
        Shape result = new Shape();
        call.get();
        int start = call.position();
        for (Method method : candidates(name.toString(), parameters)) {
            Object[] values;
            Object receiver = null;
            try {
                call.position(start);
                values = readAll(parameters, method.getGenericParameterTypes());
                if (!Modifier.isStatic(method.getModifiers())) {
                    Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
                    constructor.setAccessible(true);
                    receiver = constructor.newInstance();
                }
            } catch (Misfit | NoSuchMethodException | InstantiationException unusable) {
                continue;
            }
            method.setAccessible(true);
            try {
                Object value = method.invoke(receiver, values);
                StringBuilder report = new StringBuilder();
                write(report, result.code == 'n' ? null : value, result);
                return report.toString();
            } catch (InvocationTargetException thrown) {
                return describe(thrown.getCause());
            }
        }
        return "no such function";
    }

    /** The submission's methods that may be meant, the likeliest first. */
    private static List<Method> candidates(String name, Shape parameters) throws Exception {
        List<Method> methods = new ArrayList<>();
        java.io.BufferedReader rows = new java.io.BufferedReader(
                new java.io.InputStreamReader(Driver.class.getResourceAsStream("/.salto/functions.txt"), StandardCharsets.UTF_8));
        for (String line = rows.readLine(); line != null; line = rows.readLine()) {
            String[] row = line.split("\t");
            if (!row[0].equals(name)) continue;
            int first = methods.size();
            for (Method method : Class.forName(row[2], false, Driver.class.getClassLoader()).getDeclaredMethods()) {
                if (!method.getName().equals(row[1]) || method.isBridge() || method.getParameterCount() != parameters.inner.size()) continue;
                // Reflection lists overloads in no fixed order.
                int place = first;
                while (place < methods.size() && rank(methods.get(place)).compareTo(rank(method)) < 0) place++;
                methods.add(place, method);
            }
        }
        return methods;
    }

    private static String rank(Method method) {
        String types = Arrays.toString(method.getGenericParameterTypes());
        return (types.toLowerCase().contains("double") ? "1" : "0") + (Modifier.isPublic(method.getModifiers()) ? "0" : "1") + types;
    }

    private static Class<?> classOf(Type type) {
        if (type instanceof ParameterizedType) return classOf(((ParameterizedType) type).getRawType());
        if (type instanceof WildcardType) return classOf(((WildcardType) type).getUpperBounds()[0]);
        if (type instanceof GenericArrayType) return Array.newInstance(classOf(itemType(type, 0)), 0).getClass();
        if (type instanceof java.lang.reflect.TypeVariable) return classOf(((java.lang.reflect.TypeVariable<?>) type).getBounds()[0]);
        return (Class<?>) type;
    }

    private static Type itemType(Type type, int index) {
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[index];
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        return classOf(type).isArray() ? classOf(type).getComponentType() : Object.class;
    }

    private static Object[] readAll(Shape tuple, Type[] types) throws Exception {
        Object[] values = new Object[types.length];
        for (int index = 0; index < types.length; index++) values[index] = read(tuple.item(index), types[index]);
        return values;
    }

    private static Object read(Shape shape, Type type) throws Exception {
        Class<?> kind = classOf(type);
        if (shape.inner.isEmpty()) return readScalar(shape.code, kind);
        if (shape.code == '{') return readMap(shape, type);
        int length = shape.code == '(' ? shape.inner.size() : (int) call.getLong();
        if (kind.isArray()) {
            Type itemType = itemType(type, 0);
            Object array = Array.newInstance(kind.getComponentType(), length);
            for (int index = 0; index < length; index++) Array.set(array, index, read(shape.item(index), itemType));
            return array;
        }
        List<Object> list = kind.isAssignableFrom(ArrayList.class) ? new ArrayList<Object>(length) : new LinkedList<Object>();
        if (kind.isInstance(list)) {
            Type itemType = itemType(type, 0);
            for (int index = 0; index < length; index++) list.add(read(shape.item(index), itemType));
            return list;
        }
        if (shape.code == '(' && length == 2 && kind == Map.Entry.class) {
            return new AbstractMap.SimpleEntry<>(read(shape.item(0), itemType(type, 0)), read(shape.item(1), itemType(type, 1)));
        }
        for (Constructor<?> constructor : kind.getDeclaredConstructors()) {
            if (shape.code != '(' || kind.getClassLoader() == null || constructor.getParameterCount() != length) continue;
            constructor.setAccessible(true);
            return constructor.newInstance(readAll(shape, constructor.getGenericParameterTypes()));
        }
        throw new Misfit();
    }

    private static Object readMap(Shape shape, Type type) throws Exception {
        Map<Object, Object> map = classOf(type).isAssignableFrom(LinkedHashMap.class) ? new LinkedHashMap<Object, Object>() : new TreeMap<Object, Object>();
        if (!classOf(type).isInstance(map)) throw new Misfit();
        Type key = itemType(type, 0), value = itemType(type, 1);
        for (long count = call.getLong(); count > 0; count--) map.put(read(shape.item(0), key), read(shape.item(1), value));
        return map;
    }

    private static Object readScalar(char code, Class<?> kind) throws Misfit {
        long word = call.getLong();
        if (code == 's' && kind.isAssignableFrom(String.class)) {
            byte[] bytes = new byte[(int) word];
            call.get(bytes);
            return new String(bytes, StandardCharsets.UTF_8);
        }
        if (code == 'b' && (kind == boolean.class || kind.isAssignableFrom(Boolean.class))) return word != 0;
        if (code == 'f' && (kind == double.class || kind.isAssignableFrom(Double.class))) return Double.longBitsToDouble(word);
        if (code == 'f' && (kind == float.class || kind == Float.class)) return (float) Double.longBitsToDouble(word);
        if (code == 'i' && (kind == int.class || kind.isAssignableFrom(Integer.class))) return (int) word;
        if (code != 'i' && code != 'l') throw new Misfit();
        if (kind == long.class || kind.isAssignableFrom(Long.class)) return word;
        if (kind == double.class || kind == Double.class) return (double) word;
        throw new Misfit();
    }

    /** Writes `value` as a Python literal. `shape` tells a tuple from a list. */
    private static void write(StringBuilder out, Object value, Shape shape) throws Exception {
        if (value == null || value instanceof Boolean) {
            out.append(value == null ? "None" : (Boolean) value ? "True" : "False");
        } else if (value instanceof CharSequence || value instanceof Character) {
            out.append('\'');
            for (char letter : value.toString().toCharArray()) {
                if (letter < ' ') out.append(letter == '\n' ? "\\n" : String.format("\\x%02x", (int) letter));
                else out.append(letter == '\'' || letter == '\\' ? "\\" : "").append(letter);
            }
            out.append('\'');
        } else if (value instanceof Map) {
            String separator = "";
            out.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                write(out.append(separator), entry.getKey(), shape.item(0));
                write(out.append(": "), entry.getValue(), shape.item(1));
                separator = ", ";
            }
            out.append('}');
        } else {
            Object items = value instanceof Number ? null : itemsOf(value, shape);
            if (items == null) {
                out.append(value);
                return;
            }
            int length = Array.getLength(items);
            out.append(shape.code == '(' ? '(' : '[');
            for (int index = 0; index < length; index++) write(out.append(index > 0 ? ", " : ""), Array.get(items, index), shape.item(index));
            out.append(shape.code != '(' ? "]" : length == 1 ? ",)" : ")");
        }
    }

    /** An array of the items of a list or a tuple, or null if `value` is neither. */
    private static Object itemsOf(Object value, Shape shape) throws Exception {
        if (value.getClass().isArray()) return value;
        if (value instanceof Collection) return ((Collection<?>) value).toArray();
        if (value instanceof Map.Entry) return new Object[] {((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue()};
        if (shape.code != '(' || value.getClass().getClassLoader() == null) return null;
        List<Object> fields = new ArrayList<>();
        for (Field field : value.getClass().getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
            field.setAccessible(true);
            fields.add(field.get(value));
        }
        return fields.toArray();
    }

    private static String describe(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) throw (OutOfMemoryError) thrown;
        StackTraceElement[] trace = thrown.getStackTrace();
        int own = trace.length;
        while (own > 0 && trace[own - 1].getClassName().matches("salto\\.Driver|.*\\.reflect\\..*")) own--;
        thrown.setStackTrace(Arrays.copyOf(trace, Math.min(own, 20)));
        thrown.printStackTrace();
        StringBuilder report = new StringBuilder("raises");
        for (Class<?> kind = thrown.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
            if (!kind.isAnonymousClass()) report.append(' ').append(kind.getSimpleName());
        }
        return report.append(": ").append(thrown.getMessage() == null ? "" : thrown.getMessage()).toString();
    }
}
