package bank;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountTest {
    private final Account account = new Account();

    @Test
    void hasALimit() {
        assertEquals(100, Account.LIMIT);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 50})
    void keepsADeposit(int amount) {
        account.deposit(amount);
        assertEquals(amount, account.balance());
    }

    @Test
    void refusesANegativeDeposit() {
        assertThrows(IllegalArgumentException.class, () -> account.deposit(-1));
    }
}
