package replay

import "testing"

func TestAnEchoIsHiddenWhole(t *testing.T) {
	t.Setenv("SAMPLE", "q7Zk2Xw9Lm4Rt8Vb3Nc6Hd1Jf5Gs0Pa2Ye7U")
	s := newSecrets()
	for _, value := range []string{"hunter2", "hunter2-and-more", `say "friend"`} {
		s.learn("password", value)
	}
	for name, echo := range map[string]string{
		"a random value under a harmless name": "q7Zk2Xw9Lm4Rt8Vb3Nc6Hd1Jf5Gs0Pa2Ye7U",
		"one that starts with another":         "hunter2-and-more",
		"one inside a JSON string":             `say \"friend\"`,
	} {
		if got := s.blank(s.hideEchoes(echo)); got != redacted {
			t.Errorf("%s shows as %q", name, got)
		}
	}
}
