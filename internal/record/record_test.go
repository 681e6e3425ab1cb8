package record

import (
	"bytes"
	"reflect"
	"testing"
)

func TestEventsComeBackAsRecorded(t *testing.T) {
	log := NewEventLog(80, 24)
	log.Add(1, Output, []byte("hi"))
	log.AddResize(2, 1000, 500)
	log.Add(3, Input, []byte("x"))
	var got Recording
	log.CopyTo(&got)
	want := Recording{Width: 80, Height: 24, Events: []Event{
		{At: 1, Kind: Output, Data: []byte("hi")},
		{At: 2, Kind: Resize, Width: 1000, Height: 500},
		{At: 3, Kind: Input, Data: []byte("x")},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if output, truncated := log.LastOutput(10); string(output) != "hi" || truncated {
		t.Errorf("LastOutput = %q, %v", output, truncated)
	}
}

func TestOldEventsGoAndTheStartingSizeFollows(t *testing.T) {
	log := NewEventLog(80, 24)
	log.AddResize(0, 100, 30)
	log.Add(1, Output, make([]byte, 10<<20))
	log.Add(2, Output, []byte("end"))
	var got Recording
	log.CopyTo(&got)
	kept := 0
	for _, event := range got.Events {
		kept += len(event.Data)
	}
	if !got.EventsDropped || got.DetailsDropped || got.Width != 100 || kept > 6<<20 || kept < 4<<20 {
		t.Errorf("truncated %v, width %d, %d bytes", got.EventsDropped, got.Width, kept)
	}
	if output, truncated := log.LastOutput(4); string(output) != "\x00end" || !truncated {
		t.Errorf("LastOutput = %q, %v", output, truncated)
	}
}

func TestOldCallsLoseDetailsBeforeTheyGo(t *testing.T) {
	var log CallLog
	large := bytes.Repeat([]byte("x"), 100<<10)
	for range 50 {
		log.Add(Call{Arguments: []byte("{}"), Result: large})
	}
	var got Recording
	log.CopyTo(&got)
	if len(got.Calls) != 50 || got.Calls[0].Result != nil || got.Calls[49].Result == nil || !got.DetailsDropped || got.CallsDropped || got.EventsDropped {
		t.Errorf("%d calls, details dropped %v, calls dropped %v", len(got.Calls), got.DetailsDropped, got.CallsDropped)
	}
	for range 50 {
		log.Add(Call{Arguments: large})
	}
	log.CopyTo(&got)
	if len(got.Calls) != 20 || !got.CallsDropped {
		t.Errorf("%d calls, dropped %v", len(got.Calls), got.CallsDropped)
	}
}

func TestInputIsErasedFromAnEventOn(t *testing.T) {
	log := NewEventLog(80, 24)
	log.Add(0, Input, []byte("name"))
	first := log.Count()
	for range 3 {
		log.Add(0, Input, []byte("secret"))
		log.Add(0, Output, make([]byte, pageSize))
	}
	log.HideInput(first)
	var recording Recording
	log.CopyTo(&recording)
	typed, hidden := "", 0
	for _, event := range recording.Events {
		if event.Kind == HiddenInput {
			hidden++
		}
		if event.Kind != Output {
			typed += string(event.Data)
		}
	}
	if typed != "name" || hidden != 3 {
		t.Errorf("the input is %q, and %d events are hidden", typed, hidden)
	}
}
