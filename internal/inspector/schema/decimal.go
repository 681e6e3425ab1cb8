package schema

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// forDecimalsIn returns the schema without each multipleOf that the validator would get wrong for a number in value.
// It divides binary fractions, by which 19.99 is no multiple of 0.01.
func (s *Schema) forDecimalsIn(value json.RawMessage) *Schema {
	if !bytes.Contains(s.raw, []byte(`"multipleOf"`)) || s.shapeError() != nil {
		return s
	}
	numbers := numbersIn(value)
	return New(rewrite(s.raw, "", func(_ string, node rawjson.Object) rawjson.Object {
		step, err := strconv.ParseFloat(string(node.Get("multipleOf")), 64)
		if err == nil && step > 0 && slices.ContainsFunc(numbers, func(n float64) bool { return misjudged(n, step) }) {
			return node.Without("multipleOf")
		}
		return node
	}))
}

func numbersIn(value json.RawMessage) []float64 {
	var numbers []float64
	decoder := json.NewDecoder(bytes.NewReader(value))
	for {
		token, err := decoder.Token()
		if err != nil {
			return numbers
		}
		if n, ok := token.(float64); ok {
			numbers = append(numbers, n)
		}
	}
}

func misjudged(n, step float64) bool {
	asWritten := func(f float64) *big.Rat {
		exact, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64))
		return exact
	}
	_, fraction := math.Modf(n / step)
	return fraction != 0 && new(big.Rat).Quo(asWritten(n), asWritten(step)).IsInt()
}
