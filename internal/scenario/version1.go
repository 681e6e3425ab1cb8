package scenario

import "go.yaml.in/yaml/v3"

// fromVersion1 rewrites the two things that a file of version 1 spells otherwise: in env, null is that text, and in a
// want, a field without a value is null. From there on it is read and judged as any other.
func fromVersion1(root *yaml.Node) {
	type visit struct {
		node   *yaml.Node
		within string
	}
	seen := map[visit]bool{}
	var rewrite func(node *yaml.Node, within string)
	rewrite = func(node *yaml.Node, within string) {
		if node == nil || seen[visit{node, within}] {
			return
		}
		seen[visit{node, within}] = true
		switch {
		case within == "env" && isNull(node):
			node.Tag = "!!str"
		case within == "want" && isEmpty(node):
			node.Value = "null"
		}
		rewrite(node.Alias, within)
		for i, part := range node.Content {
			isValue := node.Kind == yaml.MappingNode && i%2 == 1
			if !isValue || within != "" || isNull(part) {
				rewrite(part, within)
			} else if key := node.Content[i-1].Value; key == "env" || key == "want" {
				rewrite(part, key)
			} else {
				rewrite(part, "")
			}
		}
	}
	rewrite(root, "")
}
