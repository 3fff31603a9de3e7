package draft

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"minectl/graduate/internal/edit"
	"minectl/internal/record"
)

// Removal is what taking an artifact out does besides changing files.
type Removal struct {
	edit.Undone
	// HandedOver holds, by proposal id, the shared layers that stay because that proposal relies on them.
	HandedOver map[string][]record.Layer
}

// Remove takes an accepted proposal's layers off the tree, except those that another one relies on.
func (s *Site) Remove(tree *edit.Tree, p record.Proposal, all []record.Proposal) Removal {
	if Marked(p) && s.Holder(p) == "" && s.OnABranch(p) && !s.Deleted(p) {
		tree.Fail(fmt.Errorf("proposal %s is on another branch; switch to %s first", p.ID, cmp.Or(p.Branch, "it")))
	}
	own, handedOver := SplitLayers(p, all)
	return Removal{Undone: tree.Undo(s.followed(p, own)), HandedOver: handedOver}
}

// SplitLayers splits a proposal's layers into those that go with it and those that others inherit.
func SplitLayers(p record.Proposal, all []record.Proposal) (own []record.Layer, handedOver map[string][]record.Layer) {
	handedOver = map[string][]record.Layer{}
	for _, layer := range p.Layers {
		heir := slices.IndexFunc(all, func(other record.Proposal) bool {
			return other.ID != p.ID && other.Status == record.Accepted && edit.Relies(other.Draft, layer)
		})
		if heir < 0 {
			own = append(own, layer)
		} else {
			handedOver[all[heir].ID] = append(handedOver[all[heir].ID], layer)
		}
	}
	return own, handedOver
}

// Retired returns the index of the accepted proposal that p retires, or -1.
func Retired(p record.Proposal, all []record.Proposal) int {
	return slices.IndexFunc(all, func(other record.Proposal) bool {
		return p.Pattern.Upkeep != nil && other.ID == p.Pattern.Upkeep.Retires && other.Status == record.Accepted
	})
}

// upkeep makes the changes to what is already written that the proposal asks for.
func (j *job) upkeep(all []record.Proposal) (removal Removal) {
	u := j.p.Pattern.Upkeep
	if u == nil {
		return removal
	}
	if i := Retired(j.p, all); i >= 0 {
		old := all[i]
		old.Layers = withoutRetirement(old)
		if HasArtifact(j.p) {
			// Its successor takes over what it shared, which is mostly what the successor needs.
			j.inherited = record.Draft{Needs: old.Needs, Layers: lasting(old.Layers)}
			old.Layers = slices.DeleteFunc(slices.Clone(old.Layers), edit.Lasting)
		}
		removal = j.Remove(j.tree, old, all)
		j.say("It retires %s: %s", all[i].ID, all[i].Title)
		j.notes = append(j.notes, removal.Notes...)
	} else if u.Retires != "" && !HasArtifact(j.p) {
		j.fail("proposal %s is no longer accepted, so there is nothing to retire", u.Retires)
	}
	moved := slices.IndexFunc(u.Edits, func(e record.Edit) bool {
		return u.Artifact == record.ArtifactADR && e.Old == "" && !j.tree.Exists(j.editPath(e))
	})
	for _, e := range u.Edits {
		j.applyEdit(e)
	}
	if moved >= 0 {
		j.listRecord(j.editPath(u.Edits[moved]), "")
	}
	return removal
}

// withoutRetirement leaves out the layers that took the proposal's predecessor away: undoing those brings it back.
// They come before its own, and end with the last that removes the predecessor's marker.
func withoutRetirement(p record.Proposal) []record.Layer {
	if u := p.Pattern.Upkeep; u != nil && u.Retires != "" {
		marked := func(data []byte) bool { return strings.Contains(edit.Text(data), record.Marker(u.Retires)) }
		for i, layer := range slices.Backward(p.Layers) {
			if marked(layer.Before) && !marked(layer.After) {
				return append(lasting(p.Layers[:i]), p.Layers[i+1:]...)
			}
		}
	}
	return p.Layers
}

func lasting(layers []record.Layer) []record.Layer {
	return slices.DeleteFunc(slices.Clone(layers), func(l record.Layer) bool { return !edit.Lasting(l) })
}

func (s *Site) editPath(e record.Edit) string {
	if filepath.IsAbs(e.Path) {
		return e.Path
	}
	return s.inRoot(e.Path)
}

func (j *job) applyEdit(e record.Edit) {
	path := j.editPath(e)
	text := j.tree.Read(path)
	if !strings.Contains(text, e.Old) {
		// Decoding leaves mixed line ends as they are.
		e.Old, e.New = strings.ReplaceAll(e.Old, "\n", "\r\n"), strings.ReplaceAll(e.New, "\n", "\r\n")
	}
	switch {
	case !strings.Contains(text, e.Old) || e.Delete && (text != e.Old || !j.tree.Exists(path)):
		j.fail("%s has changed since this was found; run `minectl audit` again", j.Short(path))
	case e.Delete:
		j.tree.Remove(path)
	case e.Old != "":
		j.tree.Write(path, strings.Replace(text, e.Old, e.New, 1))
	case j.tree.Exists(path):
		j.tree.Write(path, j.tree.Ensure(path, "")+e.New)
	default:
		j.tree.Write(path, e.New)
	}
}
